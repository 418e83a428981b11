package io.lockwatch.core.locks;

import org.jspecify.annotations.Nullable;

/** An open transaction: one row of TXNS. */
public record TxnRow(
        long id,
        long startedAt,
        long heartbeat,
        String user,
        String host,
        @Nullable String agent,
        int type) {

    public static final int ORDINARY = 0;
    public static final int REPLICATION = 1;
    /** Over thrift, Hive 3.1 does not tell a transaction's type. */
    public static final int UNTOLD = -1;

    TxnRow movedBy(long millis) {
        return new TxnRow(
                id,
                startedAt > 0 ? startedAt + millis : startedAt,
                heartbeat > 0 ? heartbeat + millis : heartbeat,
                user,
                host,
                agent,
                type);
    }

    boolean isReplication() {
        return type == REPLICATION;
    }
}
