package io.lockwatch.catalog;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that lost to another commit. Iceberg does not say whether the next attempt is a retry of it or a new
 * commit, so this class works that out.
 */
final class Conflict {
    private final WaitBudget budget;
    private final OptionalLong snapshot;
    private final long atNanos;

    Conflict(WaitBudget budget, @Nullable TableMetadata base, TableMetadata next, long atNanos) {
        this.budget = budget;
        this.snapshot = addedSnapshot(base, next);
        this.atNanos = atNanos;
    }

    WaitBudget budget() {
        return budget;
    }

    /**
     * A retry adds the same snapshot id. A commit that adds no snapshot counts as a retry if it follows soon enough.
     */
    boolean isRetriedBy(@Nullable TableMetadata base, TableMetadata next, long nowNanos) {
        long longestBackoff = next.propertyAsLong(
                TableProperties.COMMIT_MAX_RETRY_WAIT_MS, TableProperties.COMMIT_MAX_RETRY_WAIT_MS_DEFAULT);
        return snapshot.equals(addedSnapshot(base, next))
                && (snapshot.isPresent()
                        || TimeUnit.NANOSECONDS.toMillis(nowNanos - atNanos) - longestBackoff
                                < TimeUnit.MINUTES.toMillis(1));
    }

    private static OptionalLong addedSnapshot(@Nullable TableMetadata base, TableMetadata next) {
        List<Snapshot> snapshots = next.snapshots();
        if (snapshots.isEmpty()) {
            return OptionalLong.empty();
        }
        long newest = snapshots.get(snapshots.size() - 1).snapshotId();
        return base != null && base.snapshot(newest) != null ? OptionalLong.empty() : OptionalLong.of(newest);
    }
}
