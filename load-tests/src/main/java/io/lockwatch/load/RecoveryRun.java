package io.lockwatch.load;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HdfsServer;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.process.LabException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Loses commits of real Spark on real HDFS, does what {@code lockwatch audit} prints, compares the rows, and audits again. */
final class RecoveryRun {
    private static final String V2 = "'format-version'='2'";
    private static final String SEED = "INSERT INTO $t VALUES (1, 'a'), (2, 'a')";
    private static final String LOST = "INSERT INTO $t VALUES (3, 'a'), (4, 'b')";
    private static final String KEPT = "INSERT INTO $t VALUES (5, 'a')";
    private static final String COMPACT =
            "CALL lake.system.rewrite_data_files(table => '$t', options => map('rewrite-all', 'true'))";
    private static final String EXPIRE = "CALL lake.system.expire_snapshots('$t', TIMESTAMP '2200-01-01', 1)";
    private static final String ROLL_BACK = "CALL lake.system.rollback_to_snapshot('$t', $first)";

    private final LostCommit.Setting setting;
    private final Engine spark;
    private final Report report;
    private final Engine.Iceberg iceberg;
    private final List<String> cases = new ArrayList<>();

    private RecoveryRun(LostCommit.Setting setting, Engine.Iceberg iceberg, Report report) {
        this.setting = setting;
        this.iceberg = iceberg;
        this.report = report;
        spark = setting.spark();
    }

    static void run(Lab lab, List<Engine.Iceberg> releases, Report report) {
        try (HdfsServer hdfs =
                HdfsServer.holding(lab.workspace(), lab.workspace().newFolder("empty"), "022")) {
            for (Engine.Iceberg iceberg : releases) {
                String database = iceberg.name().toLowerCase(Locale.ROOT);
                try (Engine spark = Engine.spark(lab.workspace(), lab.metastore(), iceberg)) {
                    spark.sql("CREATE NAMESPACE lake.%s LOCATION '%s/%1$s.db'".formatted(database, hdfs.lake()));
                    new RecoveryRun(new LostCommit.Setting(lab, hdfs, spark, database), iceberg, report).runCases();
                }
            }
        }
    }

    private void runCases() {
        appendsAreRecoveredOnce();
        recover(table("first_rows", "'format-version'='1'").lose(List.of(LOST), KEPT));
        appendsFollowLaterColumns();
        newColumnComesBeforeItsRows();
        lostDeleteIsDecidedFirst();
        scriptChecksTheRealTable();
        interruptedRecoveryIsFinished();
        withhold("overwrite", List.of(LOST, "INSERT OVERWRITE $t VALUES (9, 'a')"), KEPT, "deleted or overwritten");
        withhold("later_delete", List.of(LOST), "DELETE FROM $t WHERE kind = 'a'", "Later commits");
        withhold("rollback", List.of(ROLL_BACK, LOST), KEPT, "lost rollback");
        withhold("replaced", List.of(LOST), "REPLACE TABLE $t USING iceberg AS SELECT 7L id, 'a' kind", "or replaced");
        if (iceberg == Engine.Iceberg.V1_12_0) {
            recover(table("format3", "'format-version'='3'", SEED).lose(List.of(LOST), KEPT));
        }
        report.add("Iceberg " + iceberg.number(), Map.of("jars", spark.releases(), "cases", cases));
    }

    private void appendsAreRecoveredOnce() {
        LostCommit table = table(
                        "appends", V2 + ", 'write.delete.mode'='merge-on-read'", SEED, "DELETE FROM $t WHERE id = 2")
                .lose(List.of(LOST, COMPACT, "INSERT INTO $t VALUES (6, 'c')"), KEPT);
        table.onBoth("INSERT INTO $t VALUES (7, 'b')", COMPACT);
        String script = recover(table);
        paste(script);
        expectTwinsRows(table, "after a second paste");
        table.onBoth(KEPT, COMPACT, EXPIRE);
        expectMadeGood(table);
        paste(script);
        expectTwinsRows(table, "after an expiry and a third paste");
    }

    private void appendsFollowLaterColumns() {
        LostCommit table =
                table("later_columns", V2, SEED).lose(List.of(LOST), "ALTER TABLE $t ADD COLUMN note string");
        table.onBoth("ALTER TABLE $t RENAME COLUMN note TO remark", "ALTER TABLE $t ADD PARTITION FIELD bucket(2, id)");
        recover(table);
    }

    private void newColumnComesBeforeItsRows() {
        LostCommit table = table("new_column", V2 + ", 'old'='x'", SEED)
                .lose(
                        List.of(
                                "ALTER TABLE $t ADD COLUMN price struct<cents: int> COMMENT 'gross'",
                                "ALTER TABLE $t SET TBLPROPERTIES ('a\"); \\\\u0022 \\n é $x'='1')",
                                "ALTER TABLE $t UNSET TBLPROPERTIES ('old')",
                                "INSERT INTO $t VALUES (3, 'a', named_struct('cents', 99))"),
                        "ALTER TABLE $t SET TBLPROPERTIES ('own'='1')");
        paste(code(table.audit("--json"), "recover"));
        check(table.rows().equals("[[1,a,null], [2,a,null]]"), "the first script adds the column alone");
        recover(table);
    }

    private void lostDeleteIsDecidedFirst() {
        String delete = "DELETE FROM $t WHERE id IN (1, 3)";
        LostCommit table = withhold("lost_delete", List.of(LOST, delete), KEPT, "deleted or overwritten");
        Finished decided = table.audit("--json", "--decided");
        paste(code(decided, "compare"));
        check(spark.paste("before.count").equals("3"), "the table of before the loss can be read");
        String script = code(decided, "recover");
        paste(script);
        table.onTable(delete);
        expectTwinsRows(table, "after the script and the repeated delete");
        check(table.audit().status() == 1, "only a person can say that a delete has been repeated");
        paste(code(decided, "close"));
        expectMadeGood(table);
        expectRefusal(table, script, "has closed");
    }

    private void scriptChecksTheRealTable() {
        LostCommit table = table("guards", V2, SEED).lose(List.of(LOST), KEPT);
        String script = code(table.audit("--json"), "recover");
        expectRefusal(
                table,
                code(table.audit("--json", "--table", setting.database() + ".appends"), "recover"),
                "another table");
        String audited = table.location();
        table.onTable("DELETE FROM $t WHERE id = 1");
        expectRefusal(table, script, "has changed");
        table.pointAt(audited);
        String file = table.onTable("SELECT file_path FROM $t.files LIMIT 1").replaceAll("^\\[\\[|/kind=.*", "");
        paste("""
                val folder = new org.apache.hadoop.fs.Path("%s/kind=b")
                folder.getFileSystem(spark.sparkContext.hadoopConfiguration).delete(folder, true)""".formatted(file));
        expectRefusal(table, script, "has been deleted");
    }

    /** Spark may die before either of the script's two commits lands, and leave that commit's file in the folder. */
    private void interruptedRecoveryIsFinished() {
        LostCommit table = table("interrupted", V2, SEED).lose(List.of(LOST), KEPT);
        String before = table.location();
        String firstCommitOnly = code(table.audit("--json"), "recover").replaceAll("appends.foldLeft.*", "");
        paste(firstCommitOnly);
        table.pointAt(before);
        expectRefusal(table, code(table.audit("--json"), "recover"), "--current " + before);
        paste(code(table.audit("--json", "--current", before), "recover").replaceAll("appends.foldLeft.*", ""));
        paste(code(table.audit("--json"), "recover"));
        expectTwinsRows(table, "after the recovery is finished");
        expectMadeGood(table);
        table.onTable(ROLL_BACK);
        check(table.audit().out().contains("no longer in main's history"), "a rollback of the recovery is noticed");
    }

    /** Pastes the script as it stands in the text for people, and returns it. */
    private String recover(LostCommit table) {
        check(!table.rows().equals(table.twinsRows()), "rows are missing at first");
        Finished audit = table.audit();
        check(audit.status() == 1 && !audit.out().contains("Decide first"), "nothing is to be decided: " + audit);
        String script = audit.out().replaceFirst("(?s).*?\n( +\\{\n.*\n {6}}\n).*", "$1");
        paste(script);
        expectTwinsRows(table, "after the script");
        expectMadeGood(table);
        return script;
    }

    private LostCommit withhold(String name, List<String> lost, String surviving, String decision) {
        LostCommit table =
                table(name, V2, SEED, "INSERT INTO $t VALUES (8, 'b')").lose(lost, surviving);
        Finished audit = table.audit("--json");
        check(
                audit.json().at("/recovery/0").asText().contains(decision)
                        && !audit.out().contains("newAppend"),
                "a decision comes first, and no script: " + audit.json().path("recovery"));
        return table;
    }

    private LostCommit table(String name, String properties, String... before) {
        cases.add(name);
        Report.progress("Iceberg " + iceberg.number() + ": " + name);
        return new LostCommit(setting, name, properties, before);
    }

    private void expectTwinsRows(LostCommit table, String when) {
        String rows = table.rows();
        String expected = table.twinsRows();
        check(rows.equals(expected), when + " the rows are " + expected + ", not " + rows);
    }

    private void expectMadeGood(LostCommit table) {
        Finished audit = table.audit();
        check(
                audit.status() == 0
                        && audit.out().contains("has been made good")
                        && !audit.out().contains("To recover"),
                "the audit sees that the loss is made good: " + audit);
    }

    private void expectRefusal(LostCommit table, String script, String reason) {
        String before = table.location();
        String outcome = spark.paste(script);
        check(
                outcome.contains(reason) && table.location().equals(before),
                "the script stops with '" + reason + "', not: " + outcome);
    }

    private void paste(String code) {
        String outcome = spark.paste(code);
        check(!outcome.contains("Exception"), "Spark runs what was printed, not: " + outcome);
    }

    private static String code(Finished audit, String step) {
        return audit.json()
                .path("steps")
                .valueStream()
                .filter(entry -> entry.path("name").asText().equals(step))
                .map(entry -> entry.path("code").asText())
                .findFirst()
                .orElseThrow(() -> new LabException("The audit has no step '" + step + "': " + audit));
    }

    private void check(boolean holds, String promise) {
        report.check(holds, "Iceberg " + iceberg.number() + ", " + cases.get(cases.size() - 1) + ": " + promise);
    }
}
