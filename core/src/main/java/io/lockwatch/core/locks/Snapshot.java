package io.lockwatch.core.locks;

import io.lockwatch.core.time.ClockSample;
import java.time.Duration;
import java.util.List;

/**
 * Rows from one consistent read, and what the database said of itself right after it.
 *
 * @param readOnly the database may be a replica that lags
 * @param mayBeShifted heartbeats pass through the metastore's time zone, and may be off by hours
 * @param zoneOffset how many milliseconds the database's zone is ahead of UTC; 0 if that is not known
 */
public record Snapshot(
        List<LockRow> locks,
        List<TxnRow> transactions,
        ClockSample clock,
        boolean readOnly,
        boolean mayBeShifted,
        long zoneOffset,
        HiveVersion line,
        List<KeyLock> keys) {
    /** Of a metastore. */
    public Snapshot(
            List<LockRow> locks,
            List<TxnRow> transactions,
            ClockSample clock,
            boolean readOnly,
            boolean mayBeShifted,
            long zoneOffset,
            HiveVersion line) {
        this(locks, transactions, clock, readOnly, mayBeShifted, zoneOffset, line, List.of());
    }

    /** With Hive 4's rules, in the zone that is furthest from UTC. */
    public Snapshot(
            List<LockRow> locks, List<TxnRow> transactions, ClockSample clock, boolean readOnly, boolean mayBeShifted) {
        this(
                locks,
                transactions,
                clock,
                readOnly,
                mayBeShifted,
                Duration.ofHours(14).toMillis(),
                HiveVersion.V4);
    }

    /** Of Redis. */
    public static Snapshot ofKeys(List<KeyLock> keys, ClockSample clock, boolean readOnly) {
        return new Snapshot(List.of(), List.of(), clock, readOnly, false, 0, HiveVersion.V4, keys);
    }
}
