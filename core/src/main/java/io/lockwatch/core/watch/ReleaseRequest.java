package io.lockwatch.core.watch;

import io.lockwatch.events.Lock;
import java.time.Instant;
import java.util.Optional;

/**
 * A person asks for one lock to be released.
 *
 * @param holder the agent that must still hold it. A Redisson lock keeps its id when it changes hands.
 * @param heldSince when that hold was first seen, if a later one of the same agent is not meant
 */
public record ReleaseRequest(
        long lockId,
        String reason,
        boolean force,
        String caller,
        Optional<String> holder,
        Optional<Instant> heldSince) {
    public ReleaseRequest(long lockId, String reason, boolean force, String caller, Optional<String> holder) {
        this(lockId, reason, force, caller, holder, Optional.empty());
    }

    public ReleaseRequest(long lockId, String reason, boolean force, String caller) {
        this(lockId, reason, force, caller, Optional.empty());
    }

    /** Who names no holder of a Redisson lock means the hold that was last reported. */
    public ReleaseRequest meaning(Optional<Lock> reported) {
        return reported.filter(lock -> holder.isEmpty() && lock.redisson() != null)
                .map(lock -> new ReleaseRequest(
                        lockId,
                        reason,
                        force,
                        caller,
                        Optional.ofNullable(lock.holder().agent()),
                        Optional.ofNullable(lock.acquiredAt())))
                .orElse(this);
    }

    public static final int REASON_LIMIT = 1_000;

    public static boolean isGoodReason(String reason) {
        return !reason.isBlank() && reason.length() <= REASON_LIMIT;
    }
}
