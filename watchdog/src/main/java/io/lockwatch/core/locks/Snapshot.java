package io.lockwatch.core.locks;

import io.lockwatch.core.time.ClockSample;
import java.util.List;

/**
 * Rows from one consistent read, and what the database said of itself right after it.
 *
 * @param readOnly the database may be a replica that lags
 * @param mayBeShifted heartbeats may be off by a time zone's offset
 */
public record Snapshot(
        List<LockRow> locks, List<TxnRow> transactions, ClockSample clock, boolean readOnly, boolean mayBeShifted) {}
