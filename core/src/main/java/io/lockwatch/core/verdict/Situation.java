package io.lockwatch.core.verdict;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.pods.Evidence;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * All that a verdict rests on. Times are milliseconds on the database's clock.
 *
 * @param silence the time since the last heartbeat, less that in which nobody could send one
 * @param watchedSilence the part of that in which lockwatch saw the metastore answer
 * @param watchedSince from when this process has been watching without a break
 * @param hasWaiter asked only if the answer matters
 * @param hasPollingWaiter the same, of a waiter that has just asked for its turn
 * @param mayGoOverdue it is an Iceberg commit lock on a table under {@code release-overdue}
 */
public record Situation(
        Claim claim,
        Evidence evidence,
        long now,
        long silence,
        long watchedSilence,
        long watchedSince,
        BooleanSupplier hasWaiter,
        BooleanSupplier hasPollingWaiter,
        boolean mayGoOverdue,
        TableCheck tables) {
    /** The database's clock is only estimated between two reads. */
    public static final long FUTURE_TOLERANCE = 2_000;

    /** What makes the rows unfit for a release. */
    public Optional<String> flaw() {
        return claim.flaw().or(this::timeFlaw);
    }

    boolean hasUsableHeartbeat() {
        return claim.heartbeat() > 0 && !isInFuture(claim.heartbeat());
    }

    private Optional<String> timeFlaw() {
        if (!hasUsableHeartbeat()) {
            return Optional.of(claim.heartbeat() > 0 ? "its heartbeat lies in the future" : "it has no heartbeat");
        }
        return isInFuture(claim.heldSince().orElse(0))
                ? Optional.of("it was acquired in the future")
                : Optional.empty();
    }

    private boolean isInFuture(long time) {
        return time > now + FUTURE_TOLERANCE;
    }
}
