package io.lockwatch.source.redisson;

import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.events.RedissonLock;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.text.Ages;
import java.util.List;

/** The verdicts of a Redisson lock. Silence means nothing here: a lock that is not renewed expires by itself. */
record RedissonJudge(Policy policy) implements Judge {
    /** Redisson's default time to live. A dead holder's lock that expires within this time is left to expire. */
    private static final long SOON = 30_000;

    private static final String ADVICE =
            " Every thread that calls lock() waits: use tryLock with a bounded wait, and unlock in a finally block.";

    @Override
    public Finding judge(Situation situation) {
        KeyLock lock = RedissonClaim.lockOf(situation.claim());
        long now = situation.now();
        long expiresAt = lock.latest().expiresAt();
        String life = expiresAt == Ticker.NEVER ? "never expires" : "expires in " + Ages.of(expiresAt - now);
        String held = "Held by " + holders(lock) + " for at least " + Ages.of(now - lock.heldSince());
        if (situation.evidence() instanceof Evidence.Proof proof
                && situation.untilSettled(policy) <= 0
                && expiresAt - SOON > now) {
            return new Finding.OfStandalone(Verdict.DEAD, proof.describe() + ", and its lock " + life + ".");
        }
        if (untilStalled(lock, now) <= 0) {
            return new Finding.OfStandalone(
                    Verdict.STALLED,
                    held + ". It never expires, and has not changed for " + Ages.of(now - lock.changedAt()) + ".");
        }
        if (untilLongHold(lock, now) <= 0 && lock.isRenewed() && lock.latest().waiters() > 0) {
            return new Finding.OfStandalone(
                    Verdict.LONG_HOLD, held + ", and renewed while others wait, so it will not expire." + ADVICE);
        }
        if (untilHot(lock, now) <= 0 && untilLongHold(lock, now) > 0) {
            return new Finding.OfStandalone(
                    Verdict.LONG_HOLD,
                    "It keeps changing hands, but clients have queued for it for " + Ages.of(now - lock.hotSince())
                            + "." + ADVICE);
        }
        return new Finding.OfStandalone(
                Verdict.HEALTHY, held + ". It " + (lock.isRenewed() ? "is being renewed" : life) + ".");
    }

    @Override
    public long[] deadlines(Situation situation) {
        KeyLock lock = RedissonClaim.lockOf(situation.claim());
        long now = situation.now();
        return new long[] {
            situation.untilSettled(policy), untilStalled(lock, now), untilLongHold(lock, now), untilHot(lock, now)
        };
    }

    private long untilStalled(KeyLock lock, long now) {
        return lock.latest().expiresAt() == Ticker.NEVER
                ? lock.changedAt() + policy.silence().toMillis() - now
                : Ticker.NEVER;
    }

    private long untilLongHold(KeyLock lock, long now) {
        return lock.heldSince() + policy.longHold().toMillis() - now;
    }

    private long untilHot(KeyLock lock, long now) {
        return lock.hotSince() > 0 ? lock.hotSince() + policy.longHold().toMillis() - now : Ticker.NEVER;
    }

    private static String holders(KeyLock lock) {
        List<RedissonLock.Hold> all = lock.latest().holders();
        RedissonLock.Hold first = all.get(0);
        return "thread " + first.thread() + " of client " + first.client() + " (hold count " + first.count() + ")"
                + (all.size() > 1 ? " and " + (all.size() - 1) + " more" : "");
    }
}
