package io.lockwatch.core.locks;

import io.lockwatch.core.time.ClockSample;
import java.util.List;

/**
 * The result of one consistent read, and what the server said about itself right after it.
 *
 * @param readOnly the server may be a replica that lags
 * @param mayBeShifted heartbeats pass through the metastore's time zone, and may be off by hours
 * @param zoneOffset how many milliseconds the database's zone is ahead of UTC; 0 if that is not known
 */
public record Snapshot(
        List<LockRow> locks,
        List<TxnRow> transactions,
        List<StandaloneLock> standalone,
        ClockSample clock,
        boolean readOnly,
        boolean mayBeShifted,
        long zoneOffset,
        HiveVersion version) {
    /** For a source that is not a metastore. */
    public static Snapshot ofStandalone(List<? extends StandaloneLock> locks, ClockSample clock, boolean readOnly) {
        return new Snapshot(List.of(), List.of(), List.copyOf(locks), clock, readOnly, false, 0, HiveVersion.V4);
    }
}
