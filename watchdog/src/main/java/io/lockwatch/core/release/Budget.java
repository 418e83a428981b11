package io.lockwatch.core.release;

import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;

/** Limits the releases without a proof of death, so that one wrong assumption cannot empty the table. */
public final class Budget {
    private static final long WINDOW = 60_000;

    private final int perMinute;
    private final Ticker ticker;
    private final Deque<Long> spentAt = new ArrayDeque<>();

    public Budget(int perMinute, Ticker ticker) {
        this.perMinute = perMinute;
        this.ticker = ticker;
    }

    /** A proven death costs nothing. */
    synchronized void spend(Verdict verdict) {
        if (verdict != Verdict.DEAD) {
            spentAt.addLast(ticker.millis());
        }
    }

    synchronized boolean allows(Verdict verdict) {
        while (!spentAt.isEmpty() && spentAt.getFirst() + WINDOW <= ticker.millis()) {
            spentAt.removeFirst();
        }
        return verdict == Verdict.DEAD || spentAt.size() < perMinute;
    }

    /** The tick at which a spent budget allows the next release. */
    public synchronized long refillsAt() {
        return spentAt.isEmpty() ? ticker.millis() + WINDOW : spentAt.getFirst() + WINDOW;
    }
}
