package io.lockwatch.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.MariaDb;
import io.lockwatch.lab.MySql;
import io.lockwatch.lab.Postgres;
import io.lockwatch.lab.SqlServer;
import io.lockwatch.lab.jobs.Errand;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Real Spark and Flink do all kinds of ordinary work behind a proven fence, which must refuse none of it. */
final class GoodCommitsRun {
    enum Database {
        MYSQL,
        MARIADB,
        POSTGRESQL
    }

    record Combination(HiveRelease hive, Database database, Engine.Iceberg iceberg) {
        @Override
        public String toString() {
            return "Hive " + hive.number() + ", " + database.name().toLowerCase(Locale.ROOT) + ", Iceberg "
                    + iceberg.number();
        }
    }

    /** Each Hive meets each database once, and both meet each Iceberg. The engines' Hive client cannot use 4.0.1. */
    static final List<Combination> ALL = IntStream.range(0, HiveRelease.values().length)
            .boxed()
            .flatMap(hive -> IntStream.range(0, Database.values().length)
                    .mapToObj(database -> new Combination(
                            List.of(HiveRelease.values()).get(hive),
                            List.of(Database.values()).get(database),
                            List.of(Engine.Iceberg.values()).get((hive + database) % Engine.Iceberg.values().length))))
            .filter(combination -> combination.hive() != HiveRelease.V4_0_1)
            .toList();

    private static final String SCHEMA = "engines";
    private static final int FLINK_ROWS = 2;

    private final Engine spark;
    private final Engine flink;
    private final Report report;
    private final Combination combination;
    private final List<String> done = new ArrayList<>();
    private final List<Long> expected = new ArrayList<>();
    private String table = "sales.orders";
    private long next;

    private GoodCommitsRun(Engine spark, Engine flink, Combination combination, Report report) {
        this.spark = spark;
        this.flink = flink;
        this.combination = combination;
        this.report = report;
    }

    static void run(Workspace workspace, Combination combination, Report report) {
        try (SqlServer server = start(workspace, combination.database())) {
            combination.hive().createDatabase(workspace, server, SCHEMA);
            try (HiveMetastore metastore =
                            new HiveMetastore(workspace, new HiveMetastore.Setup(combination.hive(), server, SCHEMA));
                    Engine spark = Engine.spark(workspace, metastore, combination.iceberg());
                    Engine flink = Engine.flink(workspace, metastore, combination.iceberg())) {
                Function<String, JsonNode> fence = verb -> Finished.run(
                                workspace,
                                Map.of(),
                                "fence",
                                verb,
                                "--json",
                                "--url=" + server.url(SCHEMA),
                                "--user=" + server.administrator(),
                                "--thrift=" + metastore.uri())
                        .json();
                new GoodCommitsRun(spark, flink, combination, report).behind(fence, server);
            }
        } catch (LabException e) {
            report.check(false, combination + ": " + e.getMessage());
        }
    }

    private static SqlServer start(Workspace workspace, Database database) {
        return switch (database) {
            case MYSQL -> new MySql(workspace);
            case MARIADB -> new MariaDb(workspace);
            case POSTGRESQL -> new Postgres(workspace);
        };
    }

    private void behind(Function<String, JsonNode> fence, SqlServer server) {
        JsonNode before = fence.apply("install");
        work();
        JsonNode after = fence.apply("status");
        check(after.path("state").asText().equals("proven"), "the fence is proven: " + after);
        // Iceberg retries a refused commit, so success alone would not show that none was refused.
        long refused = refusedIn(after) - refusedIn(before);
        check(refused == 0, "the fence refuses nothing, not " + refused);
        check(refusesStaleSwap(server), "the fence does guard this table");
        check(refusedIn(fence.apply("status")) > refusedIn(after), "the fence counts a refusal");
        report.add(
                combination.toString(),
                Map.of(
                        "jars",
                        List.of(spark.releases(), flink.releases()),
                        "fenceFormat",
                        after.path("version").asInt(),
                        "operations",
                        done,
                        "refused",
                        refused));
    }

    private void work() {
        spark.sql("CREATE NAMESPACE lake.sales");
        create();
        appendWithBoth("create");
        String early = value("SELECT snapshot_id FROM $t.refs WHERE name = 'main'");
        List<Long> earlyRows = List.copyOf(expected);

        Errand streaming = beginFlinkAppend(6);
        for (int i = 0; i < 3; i++) {
            sparkAppend();
        }
        call("rewrite_data_files(table => '$t', options => map('rewrite-all', 'true'))");
        await(streaming);
        check(
                value("SELECT count(*) FROM $t.snapshots WHERE operation = 'replace'")
                        .equals("1"),
                "files are rewritten");
        compare("rewrite_data_files beside a Flink job");

        call("rollback_to_snapshot('$t', " + early + ")");
        expected.retainAll(earlyRows);
        appendWithBoth("rollback_to_snapshot");

        call("expire_snapshots('$t', TIMESTAMP '2200-01-01', 1)");
        check(value("SELECT count(*) FROM $t.snapshots").equals("1"), "snapshots are expired");
        appendWithBoth("expire_snapshots");

        sql("REPLACE TABLE $t USING iceberg AS SELECT -1L AS id");
        expected.clear();
        expected.add(-1L);
        appendWithBoth("replace table");

        sql("ALTER TABLE $t RENAME TO sales.renamed");
        table = "sales.renamed";
        appendWithBoth("rename");

        registerAgain();
        dropAndCreate();
    }

    /** Under its old name and from an older file, which is how a table is restored: its version goes back. */
    private void registerAgain() {
        String file = value("SELECT file FROM $t.metadata_log_entries ORDER BY timestamp DESC LIMIT 1");
        List<Long> rowsThen = List.copyOf(expected);
        sparkAppend();
        sql("DROP TABLE $t");
        spark.sql("CALL lake.system.register_table('" + table + "', '" + file + "')");
        expected.retainAll(rowsThen);
        appendWithBoth("register_table");
    }

    private void dropAndCreate() {
        sql("DROP TABLE $t");
        create();
        appendWithBoth("drop and create");
        sql("ALTER TABLE $t SET TBLPROPERTIES ('engine.hive.lock-enabled'='false')");
        appendWithBoth("lock-free commits");
    }

    private void create() {
        sql("CREATE TABLE $t (id bigint) USING iceberg");
        expected.clear();
    }

    private void appendWithBoth(String after) {
        sparkAppend();
        await(beginFlinkAppend(FLINK_ROWS));
        compare(after);
    }

    private void sparkAppend() {
        expected.add(next);
        sql("INSERT INTO $t VALUES (" + next++ + ")");
    }

    private Errand beginFlinkAppend(int count) {
        Errand job = flink.begin(table + " " + next + " " + count);
        for (int i = 0; i < count; i++) {
            expected.add(next++);
        }
        return job;
    }

    private void await(Errand job) {
        check(job.outcome().equals("committed"), "Flink commits, not: " + job.outcome());
        sql("REFRESH TABLE $t");
    }

    private void compare(String operation) {
        String rows = sql("SELECT id FROM $t ORDER BY id");
        String wanted = expected.stream().sorted().map(List::of).toList().toString();
        check(rows.equals(wanted), "after " + operation + " the rows are " + wanted + ", not " + rows);
        done.add(operation);
        Report.progress(combination + ": " + operation);
    }

    private static boolean refusesStaleSwap(SqlServer server) {
        try (Connection connection = server.connect(SCHEMA);
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    UPDATE "TABLE_PARAMS" SET "PARAM_VALUE" = 'file:/00001-stale.metadata.json'
                    WHERE "PARAM_KEY" = 'metadata_location'""");
            return false;
        } catch (SQLException e) {
            return String.valueOf(e.getSQLState()).startsWith("23");
        }
    }

    private static long refusedIn(JsonNode status) {
        return status.path("refused").asLong();
    }

    private void call(String procedure) {
        sql("CALL lake.system." + procedure);
    }

    private String value(String query) {
        return sql(query).replaceAll("[\\[\\]]", "");
    }

    private String sql(String statement) {
        return spark.sql(statement.replace("$t", "lake." + table));
    }

    private void check(boolean holds, String promise) {
        report.check(holds, combination + ": " + promise);
    }
}
