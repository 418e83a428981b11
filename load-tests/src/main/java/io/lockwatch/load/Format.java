package io.lockwatch.load;

import io.lockwatch.lab.jobs.Errand;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.util.Locale;
import java.util.stream.Stream;

/** The writers that lock tables in the metastore and are not Iceberg's Java library. */
enum Format {
    // These two commit by renaming a file, so the metastore sees nothing between the lock and the unlock.
    HUDI("unlock"),
    PAIMON("unlock"),
    PYICEBERG("alter_table");

    private final String lastCallUnderLock;

    Format(String lastCallUnderLock) {
        this.lastCallUnderLock = lastCallUnderLock;
    }

    String lastCallUnderLock() {
        return lastCallUnderLock;
    }

    String table() {
        return "default." + name().toLowerCase(Locale.ROOT);
    }

    /** It reaches the metastore at that address. */
    Engine start(Workspace workspace, String uri, String warehouse) {
        return switch (this) {
            case HUDI -> hudi(workspace, uri, warehouse);
            case PAIMON -> Engine.paimon(workspace, uri, warehouse);
            case PYICEBERG -> Engine.pyIceberg(workspace, uri, warehouse);
        };
    }

    Errand beginAppend(Engine engine) {
        return engine.begin(this == HUDI ? "INSERT INTO " + table() + " VALUES (1)" : table());
    }

    /** Waits for an append, and returns how many rows the table then has. */
    int rowsAfter(Errand append, Engine engine) {
        String outcome = append.outcome();
        String rows = this == HUDI && outcome.equals("[]") ? engine.sql("SELECT count(*) FROM " + table()) : outcome;
        if (!rows.matches("\\[\\[\\d+]]")) {
            throw new LabException(this + " could not append: " + rows);
        }
        return Integer.parseInt(rows.replaceAll("\\D", ""));
    }

    private Engine hudi(Workspace workspace, String uri, String warehouse) {
        Engine spark = Engine.hudi(workspace);
        spark.sql("CREATE TABLE " + table() + " (id int) USING hudi LOCATION '" + warehouse + "/hudi'");
        Stream.of(
                        "write.concurrency.mode=optimistic_concurrency_control",
                        "cleaner.policy.failed.writes=LAZY",
                        "metadata.enable=false",
                        "embed.timeline.server=false",
                        "write.lock.provider=org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider",
                        "write.lock.hivemetastore.database=default",
                        "write.lock.hivemetastore.table=hudi",
                        "write.lock.hivemetastore.uris=" + uri)
                .forEach(setting -> spark.sql("SET hoodie." + setting));
        return spark;
    }
}
