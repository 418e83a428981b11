package io.lockwatch.events;

import org.jspecify.annotations.Nullable;

/** What one component of a lock covers: a database, a table or a partition. */
public record Target(
        String db, @Nullable String table, @Nullable String partition, LockType type) {
    /** Returns {@code db.table}, or {@code db} for a lock on the whole database. */
    public String qualifiedName() {
        return table == null ? db : db + "." + table;
    }
}
