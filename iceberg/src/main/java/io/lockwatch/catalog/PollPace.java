package io.lockwatch.catalog;

/**
 * How long a waiter sleeps between two questions. Each takes the metastore's global mutex, so only those near the head
 * of the queue ask often: the others cannot get the lock before the waiters ahead of them have committed.
 */
final class PollPace {
    private static final long FIRST = 50;
    private static final long AT_HEAD = 200;
    private static final long PER_WAITER_AHEAD = 150;
    private static final long LONGEST = 3_000;

    /** A shorter wait is ordinary contention, and not worth a look at the queue. */
    private static final long LOOK_AFTER = 500;

    private long slept;
    private long ahead;
    private boolean nearHead;

    /** In milliseconds. */
    long nextPause() {
        long pause = ahead > 1 ? Math.min(LONGEST, ahead * PER_WAITER_AHEAD) : Math.min(AT_HEAD, FIRST + slept / 2);
        slept += pause;
        return pause;
    }

    /** Nobody can get in ahead, so a waiter that is near the head never looks again. */
    boolean wantsLookAtQueue() {
        return slept >= LOOK_AFTER && !nearHead;
    }

    void noteWaitersAhead(long count) {
        ahead = count;
        nearHead = count <= 1;
    }
}
