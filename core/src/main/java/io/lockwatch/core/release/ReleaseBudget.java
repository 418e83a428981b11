package io.lockwatch.core.release;

import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntSupplier;

/** Limits the releases that rest on silence, so that one wrong assumption cannot empty the table. */
public final class ReleaseBudget {
    private static final long WINDOW = 60_000;

    private final IntSupplier perMinute;
    private final Ticker ticker;
    private final Deque<Long> spentAt = new ArrayDeque<>();
    private volatile Runnable listener = () -> {};

    public ReleaseBudget(IntSupplier perMinute, Ticker ticker) {
        this.perMinute = perMinute;
        this.ticker = ticker;
    }

    /** The listener may take its time: no reader waits for it. */
    public void onSpend(Runnable newListener) {
        listener = newListener;
    }

    /** Takes the ages of all replicas' recent releases, oldest first. A shorter list than this replica's own is incomplete, and ignored. */
    public synchronized void adopt(List<Long> ages) {
        expire();
        if (ages.size() > spentAt.size()) {
            spentAt.clear();
            ages.forEach(age -> spentAt.addLast(ticker.millis() - age));
        }
    }

    void spend(Verdict verdict) {
        if (!isFree(verdict)) {
            synchronized (this) {
                spentAt.addLast(ticker.millis());
            }
            listener.run();
        }
    }

    synchronized boolean allows(Verdict verdict) {
        expire();
        // A budget of 0 is how a user forbids every release without proof.
        return verdict == Verdict.DEAD
                || (isFree(verdict) ? perMinute.getAsInt() > 0 : spentAt.size() < perMinute.getAsInt());
    }

    /** Behind the fence a mistake is harmless, and a lost node pool leaves hundreds of suspects at once. */
    public static boolean isFree(Verdict verdict) {
        return verdict == Verdict.DEAD || verdict == Verdict.OVERDUE;
    }

    /** The tick at which a spent budget allows the next release. */
    public synchronized long refillsAt() {
        return spentAt.isEmpty() ? ticker.millis() + WINDOW : spentAt.getFirst() + WINDOW;
    }

    private void expire() {
        while (!spentAt.isEmpty() && spentAt.getFirst() + WINDOW <= ticker.millis()) {
            spentAt.removeFirst();
        }
    }
}
