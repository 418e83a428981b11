package io.lockwatch.audit.iceberg;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** How to get back what was lost. */
public final class Recovery {
    private Recovery() {}

    /** In order. None if nothing was lost. */
    public static List<String> stepsFor(Loss loss) {
        List<String> steps = new ArrayList<>();
        Set<String> operations = loss.snapshots().stream()
                .map(snapshot -> requireNonNullElse(snapshot.operation(), "unknown"))
                .collect(Collectors.toSet());
        if (operations.remove("replace")) {
            steps.add("A lost 'replace' snapshot was a compaction, and changed no row. Run it again if you like.");
        }
        if (!operations.isEmpty()) {
            steps.add("Stop remove_orphan_files on this table: to it, the lost data files are orphans.");
            steps.add("Run the jobs above again, if they can be repeated. A streaming job has moved on, and will not.");
        }
        if (operations.remove("append")) {
            steps.add(
                    "Or copy the appended rows. In Spark, with the catalog's and the table's own names: CALL catalog.system.register_table('db.lost', '"
                            + loss.overwritten().replace("\\", "\\\\").replace("'", "\\'") + "')");
            loss.snapshots().stream()
                    .filter(snapshot -> "append".equals(snapshot.operation()))
                    .map(Recovery::copyOf)
                    .forEach(steps::add);
            steps.add("DROP TABLE catalog.db.lost, never with PURGE: it shares its files with the real table.");
        }
        if (!operations.isEmpty()) {
            steps.add(
                    "A snapshot that changed or deleted rows cannot be copied. Repeat its statement against the table as it is now.");
        }
        if (!loss.changes().isEmpty()) {
            steps.add("Make the changes above again, with ALTER TABLE or the procedure that made them.");
        }
        return steps;
    }

    private static String copyOf(TableSnapshot snapshot) {
        String range = snapshot.parent() == null
                ? ".option(\"snapshot-id\", \"" + snapshot.id() + "\")"
                : ".option(\"start-snapshot-id\", \"" + snapshot.parent() + "\").option(\"end-snapshot-id\", \""
                        + snapshot.id() + "\")";
        return "spark.read" + range + ".table(\"catalog.db.lost\").writeTo(\"catalog.db.table\").append()";
    }
}
