package io.lockwatch.core.verdict;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Verdict;
import java.time.Duration;

/** The verdicts of a metastore's locks and transactions. The first rule that fits wins. */
public record MetastoreJudge(Policy policy) implements Judge {
    @Override
    public Finding judge(Situation situation) {
        Claim claim = situation.claim();
        Evidence evidence = situation.evidence();
        long silence = situation.silence();
        if (claim.isSystem()) {
            return new Finding.MetastoresOwn(claim.subject().isTransaction());
        }
        if (!situation.hasUsableHeartbeat()) {
            return new Finding.Unreadable(situation.flaw().orElseThrow());
        }
        if (evidence instanceof Evidence.Proof proof && situation.untilSettled(policy) <= 0) {
            return new Finding.ProvenDead(proof, claim.heartbeat());
        }
        if (untilStaleWaiter(situation) <= 0) {
            return new Finding.StaleWaiter(silence);
        }
        if (situation.tables() == TableCheck.FENCED && isOverdueIfFenced(situation)) {
            return new Finding.Overdue(situation.now() - claim.heldSince().orElseThrow());
        }
        if (evidence instanceof Evidence.Unknown holder && untilAbandoned(situation) <= 0) {
            return abandoned(situation, holder);
        }
        if (untilStalled(situation) <= 0) {
            return new Finding.Stalled(silence, evidence);
        }
        if (untilLongHold(situation) <= 0 && situation.hasWaiter().getAsBoolean()) {
            return new Finding.LongHold(situation.now() - claim.heldSince().orElseThrow(), silence);
        }
        return new Finding.Healthy(situation.now() - claim.heartbeat(), evidence);
    }

    /** Silence is not death, however long it lasts. It frees only what is harmless to free, or what the user has asked for. */
    private Finding abandoned(Situation situation, Evidence.Unknown holder) {
        if (untilWatchedLongEnough(situation) > 0) {
            return new Finding.SilentUnwatched(situation.silence(), situation.watchedSilence());
        }
        // An aborted transaction cannot commit, and the fence refuses a stale commit.
        boolean harmless = situation.claim().subject().isTransaction()
                || (situation.tables() == TableCheck.FENCED
                        && situation.hasPollingWaiter().getAsBoolean());
        return new Finding.Abandoned(
                situation.silence(), holder, harmless || policy.releasesAbandoned() ? Action.RELEASE : Action.PAGE);
    }

    @Override
    public boolean dependsOnFence(Situation situation, Finding finding) {
        return isOverdueIfFenced(situation)
                || (finding instanceof Finding.Abandoned
                        && !policy.releasesAbandoned()
                        && !situation.claim().subject().isTransaction()
                        && situation.hasWaiter().getAsBoolean());
    }

    private boolean isOverdueIfFenced(Situation situation) {
        return untilOverdue(situation) <= 0 && situation.hasWaiter().getAsBoolean();
    }

    @Override
    public String whyGone(EventData lastReport) {
        Lock lock = lastReport.lock();
        // A transaction that the housekeeper has aborted cannot commit any more.
        boolean mayStillCommit = lock != null
                && lock.txn() == null
                && (lock.verdict() == Verdict.STALLED || lock.verdict() == Verdict.ABANDONED);
        return mayStillCommit
                ? GONE
                        + " If the metastore's housekeeper timed it out, its holder may still wake and overwrite later commits."
                : GONE;
    }

    @Override
    public long[] deadlines(Situation situation) {
        return situation.hasUsableHeartbeat()
                ? new long[] {
                    situation.untilSettled(policy),
                    untilStaleWaiter(situation),
                    untilOverdue(situation),
                    untilAbandoned(situation),
                    untilWatchedLongEnough(situation),
                    untilStalled(situation),
                    untilLongHold(situation)
                }
                : new long[] {Math.max(0, situation.claim().heartbeat()) - Situation.FUTURE_TOLERANCE - situation.now()
                };
    }

    private long untilStaleWaiter(Situation situation) {
        return situation.claim().isWaiter() ? policy.waiterSilence().toMillis() - situation.silence() : Ticker.NEVER;
    }

    private long untilAbandoned(Situation situation) {
        return policy.abandonAfter()
                .map(after -> after.toMillis() - situation.silence())
                .orElse(Ticker.NEVER);
    }

    private long untilWatchedLongEnough(Situation situation) {
        return policy.abandonAfter()
                .filter(after -> situation.claim().subject().isTransaction())
                .map(after -> after.toMillis() - situation.watchedSilence())
                .orElse(0L);
    }

    private long untilStalled(Situation situation) {
        return policy.silence().toMillis() - situation.silence();
    }

    private long untilOverdue(Situation situation) {
        return situation.mayGoOverdue() ? untilHeldFor(policy.fencedHold(), situation) : Ticker.NEVER;
    }

    private long untilLongHold(Situation situation) {
        return untilHeldFor(policy.longHold(), situation);
    }

    private static long untilHeldFor(Duration length, Situation situation) {
        long since = situation.claim().heldSince().orElse(0);
        return since > 0 && since <= situation.now() + Situation.FUTURE_TOLERANCE
                ? since + length.toMillis() - situation.now()
                : Ticker.NEVER;
    }
}
