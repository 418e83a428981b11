package io.lockwatch.catalog;

import java.time.Duration;
import org.apache.iceberg.catalog.TableIdentifier;

/** How much longer one commit may wait, over all its attempts. Only the committing thread uses it. */
final class WaitBudget {
    private final TableIdentifier table;
    private final Duration limit;
    private long spentNanos;

    WaitBudget(TableIdentifier table, Duration limit) {
        this.table = table;
        this.limit = limit;
    }

    TableIdentifier table() {
        return table;
    }

    long nanosLeft() {
        return Math.max(0, limit.toNanos() - spentNanos);
    }

    void spend(long nanos) {
        spentNanos += nanos;
    }

    LockWaitTimeoutException exhausted(String blocker) {
        String length = limit.toMillisPart() == 0 ? limit.toSeconds() + "s" : limit.toMillis() + "ms";
        return new LockWaitTimeoutException(Blocker.printable("Gave up on the lock of " + table + " after " + length
                + " (lock-wait), and committed nothing. " + blocker));
    }
}
