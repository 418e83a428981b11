package io.lockwatch.core.verdict;

import io.lockwatch.core.locks.KeyLock;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.RedissonLock;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.text.Ages;
import java.util.List;
import java.util.stream.LongStream;

/** The verdicts of a Redisson lock. Silence means nothing here: a lock that is not renewed expires by itself. */
record KeyRules(Policy policy, KeyLock lock, long now) {
    /** Redisson's default time to live. A dead holder's lock that has no more left is left to expire. */
    private static final long SOON = 30_000;

    private static final String ADVICE =
            " Every thread that calls lock() waits: use tryLock with a bounded wait, and unlock in a finally block.";

    Finding judge(Evidence evidence, boolean settled) {
        long expiresAt = lock.latest().expiresAt();
        String life = expiresAt == Ticker.NEVER ? "never expires" : "expires in " + Ages.of(expiresAt - now);
        String held = "Held by " + holders() + " for at least " + Ages.of(now - lock.heldSince());
        if (evidence instanceof Evidence.Dead proof && settled && expiresAt - SOON > now) {
            return new Finding.OfKey(Verdict.DEAD, proof.describe() + ", and its lock " + life + ".");
        }
        if (untilStalled() <= 0) {
            return new Finding.OfKey(
                    Verdict.STALLED,
                    held + ". It never expires, and has not changed for " + Ages.of(now - lock.changedAt()) + ".");
        }
        if (untilLongHold() <= 0 && lock.isRenewed() && lock.latest().waiters() > 0) {
            return new Finding.OfKey(
                    Verdict.LONG_HOLD, held + ", and renewed while others wait, so it will not expire." + ADVICE);
        }
        if (untilHot() <= 0 && untilLongHold() > 0) {
            return new Finding.OfKey(
                    Verdict.LONG_HOLD,
                    "It keeps changing hands, but clients have queued for it for " + Ages.of(now - lock.hotSince())
                            + "." + ADVICE);
        }
        return new Finding.OfKey(
                Verdict.HEALTHY, held + ". It " + (lock.isRenewed() ? "is being renewed" : life) + ".");
    }

    LongStream deadlines() {
        return LongStream.of(untilStalled(), untilLongHold(), untilHot());
    }

    private long untilStalled() {
        return lock.latest().expiresAt() == Ticker.NEVER
                ? lock.changedAt() + policy.silence().toMillis() - now
                : Ticker.NEVER;
    }

    private long untilLongHold() {
        return lock.heldSince() + policy.longHold().toMillis() - now;
    }

    private long untilHot() {
        return lock.hotSince() > 0 ? lock.hotSince() + policy.longHold().toMillis() - now : Ticker.NEVER;
    }

    private String holders() {
        List<RedissonLock.Hold> all = lock.latest().holders();
        RedissonLock.Hold first = all.get(0);
        return "thread " + first.thread() + " of client " + first.client() + " (hold count " + first.count() + ")"
                + (all.size() > 1 ? " and " + (all.size() - 1) + " more" : "");
    }
}
