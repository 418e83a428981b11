package io.lockwatch.it.node;

import static io.lockwatch.it.Stack.LAB;

import java.util.stream.Stream;

/** Makes users of the shared metastore's database. */
final class WatchdogUser {
    static final String PASSWORD = "node-secret";

    private WatchdogUser() {}

    /** With all the documented grants, which the default policy needs to release after 2 s. */
    static void create(String name) {
        LAB.mysql().createWatchdogUser("hive", name, PASSWORD);
        Stream.of("TABLE_PARAMS", "TBLS", "DBS")
                .forEach(table -> LAB.mysql().execute("GRANT SELECT ON hive." + table + " TO " + name));
    }
}
