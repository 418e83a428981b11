package io.lockwatch.core.verdict;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Action;
import io.lockwatch.events.LockState;
import java.time.Duration;
import java.util.stream.LongStream;

/** Gives verdicts. The first rule that fits wins. */
public final class Judge {
    /** From when {@code settle} counts. */
    public enum SettleFrom {
        /** For the service, which need not trust the node's clock. */
        SIGHTING,
        /** For a one-shot command, which has only just seen every exit. */
        EXIT
    }

    private final Policy policy;
    private final SettleFrom settleFrom;

    public Judge(Policy policy, SettleFrom settleFrom) {
        this.policy = policy;
        this.settleFrom = settleFrom;
    }

    public Finding judge(Situation situation) {
        return situation.claim() instanceof Claim.OfKey key
                ? new KeyRules(policy, key.lock(), situation.now())
                        .judge(situation.evidence(), untilSettled(situation) <= 0)
                : judgeRows(situation);
    }

    private Finding judgeRows(Situation situation) {
        Claim claim = situation.claim();
        Evidence evidence = situation.evidence();
        long silence = situation.silence();
        if (claim.isSystem()) {
            return new Finding.MetastoresOwn(claim.subject().isTransaction());
        }
        if (!situation.hasUsableHeartbeat()) {
            return new Finding.Unreadable(situation.flaw().orElseThrow());
        }
        if (evidence instanceof Evidence.Dead proof && untilSettled(situation) <= 0) {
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

    /** Whether a fence on its tables would, or soon could, turn this finding into a release. */
    public boolean turnsOnFence(Situation situation, Finding finding) {
        return isOverdueIfFenced(situation)
                || (finding instanceof Finding.Abandoned
                        && !policy.releasesAbandoned()
                        && !situation.claim().subject().isTransaction()
                        && situation.hasWaiter().getAsBoolean());
    }

    private boolean isOverdueIfFenced(Situation situation) {
        return untilOverdue(situation) <= 0 && situation.hasWaiter().getAsBoolean();
    }

    /** How many milliseconds the verdict stands at least, if nothing but time moves. */
    public long holdsFor(Situation situation) {
        long next = Ticker.NEVER;
        for (long millis : deadlines(situation)) {
            next = millis > 0 ? Math.min(next, millis) : next;
        }
        return next;
    }

    private long[] deadlines(Situation situation) {
        if (situation.claim() instanceof Claim.OfKey key) {
            return LongStream.concat(
                            LongStream.of(untilSettled(situation)),
                            new KeyRules(policy, key.lock(), situation.now()).deadlines())
                    .toArray();
        }
        return situation.hasUsableHeartbeat()
                ? new long[] {
                    untilSettled(situation),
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

    private long untilSettled(Situation situation) {
        if (situation.evidence() instanceof Evidence.Dead proof) {
            long from = settleFrom == SettleFrom.SIGHTING
                    ? Math.max(proof.seenAt(), situation.watchedSince())
                    : proof.exitedBy();
            return from + policy.settleFor(situation.tables()).toMillis() - situation.now();
        }
        return Ticker.NEVER;
    }

    private long untilStaleWaiter(Situation situation) {
        return situation.claim() instanceof Claim.OfLock claim && claim.lock().state() == LockState.WAITING
                ? policy.waiterSilence().toMillis() - situation.silence()
                : Ticker.NEVER;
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
