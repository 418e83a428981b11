package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Spaces out the attempts on a lock whose release keeps failing. */
final class FailedReleases {
    private record Failures(int count, long pausedUntil) {}

    private final IntToLongFunction pauseAfter;
    private final Ticker ticker;
    private final Map<Subject, Failures> failures = new HashMap<>();

    FailedReleases(IntToLongFunction pauseAfter, Ticker ticker) {
        this.pauseAfter = pauseAfter;
        this.ticker = ticker;
    }

    void add(Subject subject) {
        Failures earlier = failures.get(subject);
        int count = earlier == null ? 1 : earlier.count() + 1;
        failures.put(subject, new Failures(count, ticker.millis() + pauseAfter.applyAsLong(count)));
    }

    void forget(Subject subject) {
        failures.remove(subject);
    }

    /** Milliseconds until the next attempt is allowed. */
    long remainingPause(Subject subject) {
        Failures known = failures.get(subject);
        return known == null ? 0 : Math.max(0, known.pausedUntil() - ticker.millis());
    }
}
