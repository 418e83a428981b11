package io.lockwatch.core.locks;

import io.lockwatch.events.Target;
import io.lockwatch.events.text.Glob;

/** A pattern such as {@code finance.*}. */
public final class TablePattern {
    private final Glob whole;
    private final Glob database;
    private final boolean namesTable;
    private final boolean takesWholeDatabases;

    public TablePattern(String pattern) {
        whole = new Glob(pattern);
        database = new Glob(pattern.split("\\.", 2)[0]);
        namesTable = pattern.contains(".");
        takesWholeDatabases = !namesTable || pattern.split("\\.", 2)[1].equals("*");
    }

    /** A lock on a database covers the tables in it, and a pattern without a table covers a whole database. */
    public boolean covers(Target target) {
        return whole.matches(target.qualifiedName())
                || ((target.table() == null || !namesTable) && database.matches(target.db()));
    }

    /** The same, but for a lock on a database only if it covers every table that the database could have. */
    public boolean coversAllOf(Target target) {
        return covers(target) && (target.table() != null || takesWholeDatabases);
    }
}
