package io.lockwatch.core.board;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.events.Action;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A subject's verdict at one moment, and why it cannot be released.
 *
 * @param queued it is a zombie whose locks all wait for others, so it is not the root of a chain
 * @param turnsOnFence a fence on its table is what could make it releasable
 * @param shift what has been taken off the stored times for the verdict
 * @param clockIsKnown that shift has been seen, and is not a guess
 * @param conditions what stood in the way of releasing it
 */
public record Assessment(
        Situation situation,
        Finding finding,
        @Nullable Withheld withheld,
        boolean queued,
        boolean turnsOnFence,
        long shift,
        boolean clockIsKnown,
        Conditions conditions) {
    private static final long DELAY_WORTH_A_PAGE = 10_000;

    public Claim claim() {
        return situation.claim();
    }

    /** The rows as the metastore has them, which is what a release compares. */
    public Claim stored() {
        return claim().movedBy(shift);
    }

    public Verdict verdict() {
        return finding.verdict();
    }

    public Action action() {
        return finding.action();
    }

    public boolean isReleasable() {
        return action() == Action.RELEASE && withheld == null;
    }

    /** Whether its fate rests on its tables, of which no stream tells. */
    public boolean turnsOnTables() {
        return turnsOnFence || awaitsLateCall();
    }

    /** Its release waits for a call of the holder's that may still be on its way. */
    public boolean awaitsLateCall() {
        return withheld != null && situation.tables().obstacle().equals(Optional.of(withheld));
    }

    /** A metastore that hangs for a moment, as in a garbage collection, delays a release but is not worth a page. */
    public boolean isBrieflyDelayed() {
        return awaitsLateCall()
                && situation.tables() == TableCheck.METASTORE_STALLED
                && situation.evidence() instanceof Evidence.Dead proof
                && situation.now() - proof.seenAt() < DELAY_WORTH_A_PAGE;
    }

    public boolean needsTableCheck() {
        return turnsOnTables() || action() == Action.RELEASE;
    }

    /** The holder has died, and the verdict is about to say so. */
    public boolean isSettling() {
        return situation.evidence() instanceof Evidence.Dead
                && action() != Action.RELEASE
                && verdict() != Verdict.SYSTEM
                && !(finding instanceof Finding.Unreadable);
    }
}
