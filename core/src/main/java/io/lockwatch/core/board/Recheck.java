package io.lockwatch.core.board;

import io.lockwatch.events.Withheld;

/** How soon a subject is reviewed again, for the things that can change without any news from its source. In milliseconds. */
final class Recheck {
    /** During an outage silence does not grow, so a threshold that is close would otherwise be checked in a tight loop. */
    private static final long LEAST_IN_OUTAGE = 1_000;

    private static final long JOURNAL = 1_000;
    /** Given time, a lock's silence is long enough under every possible shift. */
    private static final long CLOCK_SHIFT = 60_000;

    private static final long FENCE = 5_000;
    private static final long LATE_CALL = 250;
    /** A queued zombie is not told when a lock before it leaves: each change would then cost as much as the whole queue. */
    private static final long QUEUED = 2_000;

    private Recheck() {}

    static long after(Assessment assessment, long verdictHoldsFor, boolean inOutage) {
        long delay = inOutage ? Math.max(verdictHoldsFor, LEAST_IN_OUTAGE) : verdictHoldsFor;
        if (assessment.withheld() == Withheld.JOURNAL_FAILED) {
            delay = Math.min(delay, JOURNAL);
        } else if (assessment.withheld() == Withheld.CLOCK_SHIFT) {
            delay = Math.min(delay, CLOCK_SHIFT);
        }
        if (assessment.dependsOnTables()) {
            delay = Math.min(delay, assessment.awaitsLateCall() ? LATE_CALL : FENCE);
        }
        return assessment.queued() ? Math.min(delay, QUEUED) : delay;
    }
}
