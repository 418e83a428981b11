package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What only a Redisson lock has.
 *
 * @param holders the first 100; only a lock in read mode has several clients
 * @param renewed its expiry has been seen to move on while it was held
 * @param expiresAt null if it never expires
 */
public record RedissonLock(
        Kind kind,
        List<Hold> holders,
        boolean renewed,
        @Nullable Instant expiresAt) {
    /** A fair lock with no waiter looks like a plain one. */
    public enum Kind implements WireNamed {
        /** An unknown kind is read as this one. */
        @JsonEnumDefaultValue
        PLAIN,
        FAIR,
        FENCED,
        READ,
        WRITE
    }

    /** One thread of one client, and how many times it has taken the lock. */
    public record Hold(String client, String thread, long count) {}
}
