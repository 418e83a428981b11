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

    private static final int REPLICATION = 1;

    boolean isReplication() {
        return type == REPLICATION;
    }
}
