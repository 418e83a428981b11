package io.lockwatch.source.hive.jdbc;

import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some tables of one database, which one statement asks about. */
public record Names(List<Target> tables) {
    public static Names of(String db, String table) {
        return new Names(List.of(new Target(db, table, null, LockType.UNKNOWN)));
    }

    static List<Names> of(Collection<Target> tables) {
        return tables.stream().collect(Collectors.groupingBy(Target::db)).values().stream()
                .map(Names::new)
                .toList();
    }

    /** The condition on {@link TableRows#TABLES}. */
    public String where() {
        return " WHERE d.\"NAME\" = LOWER(?) AND t.\"TBL_NAME\" IN ("
                + String.join(", ", Collections.nCopies(tables.size(), "LOWER(?)")) + ")";
    }

    public Object[] parameters() {
        return Stream.concat(Stream.of(tables.get(0).db()), tables.stream().map(Target::table))
                .toArray();
    }
}
