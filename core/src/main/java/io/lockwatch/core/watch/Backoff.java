package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import java.util.HashMap;
import java.util.Map;

/** Spaces out the attempts on a lock whose release keeps failing. */
final class Backoff {
    private static final long FIRST = 1_000;
    private static final long LONGEST = 300_000;

    private record Pause(long length, long until) {}

    private final Ticker ticker;
    private final Map<Subject, Pause> pauses = new HashMap<>();

    Backoff(Ticker ticker) {
        this.ticker = ticker;
    }

    void failed(Subject subject) {
        Pause last = pauses.get(subject);
        long length = last == null ? FIRST : Math.min(LONGEST, 2 * last.length());
        pauses.put(subject, new Pause(length, ticker.millis() + length));
    }

    void forget(Subject subject) {
        pauses.remove(subject);
    }

    /** Milliseconds until the next attempt is allowed. */
    long remaining(Subject subject) {
        Pause pause = pauses.get(subject);
        return pause == null ? 0 : Math.max(0, pause.until() - ticker.millis());
    }
}
