package io.lockwatch.load;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HdfsServer;
import io.lockwatch.lab.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A Spark table that loses commits, and its twin, which gets the same statements and loses none. In a statement,
 * {@code $t} stands for the table.
 */
final class LostCommit {
    /** What all cases of one run share. The database must lie in that HDFS. */
    record Setting(Lab lab, HdfsServer hdfs, Engine spark, String database) {}

    private final Setting setting;
    private final String name;
    private String overwritten = "";
    private String survivor = "";

    LostCommit(Setting setting, String name, String properties, String... before) {
        this.setting = setting;
        this.name = name;
        onBoth("CREATE TABLE $t (id bigint, kind string) USING iceberg PARTITIONED BY (kind) TBLPROPERTIES ("
                + properties + ")");
        onBoth(before);
    }

    /** Leaves the files that a stale swap leaves: the survivor is built on the version from before the lost commits. */
    LostCommit lose(List<String> lost, String surviving) {
        String base = location();
        lost.forEach(this::onBoth);
        overwritten = location();
        pointAt(base);
        onBoth(surviving);
        survivor = location();
        return this;
    }

    void onBoth(String... statements) {
        for (String statement : statements) {
            onTable(statement);
            run(name + "_twin", statement);
        }
    }

    String onTable(String statement) {
        return run(name, statement);
    }

    String rows() {
        return onTable("SELECT * FROM $t ORDER BY id");
    }

    String twinsRows() {
        return run(name + "_twin", "SELECT * FROM $t ORDER BY id");
    }

    /** Runs {@code lockwatch audit}, always with the same two files. */
    Finished audit(String... flags) {
        List<String> arguments = new ArrayList<>(List.of(
                "audit", "--catalog", "lake", "--webhdfs", setting.hdfs().webAddress()));
        arguments.addAll(List.of(flags));
        arguments.addAll(List.of("--", overwritten, survivor));
        return Finished.run(setting.lab().workspace(), Map.of(), arguments.toArray(String[]::new));
    }

    String location() {
        return setting.lab()
                .mysql()
                .column("SELECT PARAM_VALUE FROM hive.TABLE_PARAMS WHERE " + pointer())
                .get(0);
    }

    void pointAt(String location) {
        setting.lab()
                .mysql()
                .execute("UPDATE hive.TABLE_PARAMS SET PARAM_VALUE = '" + location + "' WHERE " + pointer());
        onTable("REFRESH TABLE $t");
    }

    private String pointer() {
        return """
                PARAM_KEY = 'metadata_location' AND TBL_ID = (SELECT TBL_ID FROM hive.TBLS JOIN hive.DBS USING (DB_ID)
                WHERE NAME = '%s' AND TBL_NAME = '%s')""".formatted(setting.database(), name);
    }

    /** {@code $first} is the table's first snapshot. */
    private String run(String table, String statement) {
        String full = "lake." + setting.database() + "." + table;
        String first = statement.contains("$first")
                ? setting.spark()
                        .sql("SELECT snapshot_id FROM " + full + ".snapshots WHERE parent_id IS NULL")
                        .replaceAll("[\\[\\]]", "")
                : "";
        return setting.spark().sql(statement.replace("$t", full).replace("$first", first));
    }
}
