package io.lockwatch.core.locks;

import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of HIVE_LOCKS, as stored. Times are epoch milliseconds on the database's clock.
 *
 * @param id the request, HL_LOCK_EXT_ID
 * @param part its component, HL_LOCK_INT_ID
 * @param txn 0 outside a transaction
 * @param catalog null before Hive 4.3
 */
public record LockRow(
        long id,
        long part,
        long txn,
        String db,
        @Nullable String table,
        @Nullable String partition,
        String state,
        String type,
        long heartbeat,
        @Nullable Long acquiredAt,
        String user,
        String host,
        @Nullable String agent,
        @Nullable String catalog) {

    public static final String ACQUIRED = "a";
    public static final String WAITING = "w";

    /** A copy with its times that much later. A time that is not set stays unset. */
    public LockRow movedBy(long millis) {
        return new LockRow(
                id,
                part,
                txn,
                db,
                table,
                partition,
                state,
                type,
                heartbeat > 0 ? heartbeat + millis : heartbeat,
                acquiredAt != null && acquiredAt > 0 ? Long.valueOf(acquiredAt + millis) : acquiredAt,
                user,
                host,
                agent,
                catalog);
    }

    LockRow onWholeTable() {
        return new LockRow(
                id, part, txn, db, table, null, state, type, heartbeat, acquiredAt, user, host, agent, catalog);
    }

    /** Whether the two ask for the same type of lock on one table, or on any of its partitions. */
    boolean asksForSameTableAs(LockRow other) {
        return type.equals(other.type)
                && db.equals(other.db)
                && Objects.equals(table, other.table)
                && Objects.equals(catalog, other.catalog);
    }

    boolean queuesLike(LockRow other) {
        return txn == other.txn
                && state.equals(other.state)
                && Objects.equals(catalog, other.catalog)
                && target().equals(other.target());
    }

    Target target() {
        return new Target(db, table, partition, lockType());
    }

    LockType lockType() {
        return switch (type) {
            case "r" -> LockType.SHARED_READ;
            case "w" -> LockType.SHARED_WRITE;
            case "x" -> LockType.EXCLUSIVE_WRITE;
            case "e" -> LockType.EXCLUSIVE;
            default -> LockType.UNKNOWN;
        };
    }
}
