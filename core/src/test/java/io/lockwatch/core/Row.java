package io.lockwatch.core;

import io.lockwatch.core.locks.LockRow;
import java.util.Arrays;

/** Builds lock rows for tests. By default: an acquired exclusive lock on sales.orders, from host "writer". */
public final class Row {
    private final long id;
    private final long heartbeat;
    private long part = 1;
    private long txn;
    private String[] path = {"sales", "orders", null};
    private String state = LockRow.ACQUIRED;
    private String type = "e";
    private Long acquiredAt;
    private String host = "writer";
    private String agent = "Iceberg-1";
    private String catalog;

    private Row(long id, long heartbeat) {
        this.id = id;
        this.heartbeat = heartbeat;
        this.acquiredAt = heartbeat;
    }

    public static Row lock(long id, long heartbeat) {
        return new Row(id, heartbeat);
    }

    /** A database, then perhaps a table, then perhaps a partition. */
    public Row on(String... names) {
        path = Arrays.copyOf(names, 3);
        return this;
    }

    public Row waiting() {
        acquiredAt = null;
        return state(LockRow.WAITING);
    }

    public Row state(String letter) {
        state = letter;
        return this;
    }

    public Row type(String letter) {
        type = letter;
        return this;
    }

    public Row part(long number) {
        part = number;
        return this;
    }

    public Row txn(long number) {
        txn = number;
        return this;
    }

    public Row acquiredAt(long millis) {
        acquiredAt = millis;
        return this;
    }

    public Row from(String name) {
        host = name;
        return this;
    }

    public Row agent(String name) {
        agent = name;
        return this;
    }

    public Row catalog(String name) {
        catalog = name;
        return this;
    }

    public LockRow build() {
        return new LockRow(
                id,
                part,
                txn,
                path[0],
                path[1],
                path[2],
                state,
                type,
                heartbeat,
                acquiredAt,
                "etl",
                host,
                agent,
                catalog);
    }
}
