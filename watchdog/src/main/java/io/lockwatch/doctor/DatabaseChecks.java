package io.lockwatch.doctor;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.jdbc.Inspection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What lockwatch needs of a metastore's database, and what the metastore itself does. */
record DatabaseChecks(MetastoreSettings metastore, Inspection inspection) {
    /** A table that must have one row. The query gives a safe value, if the database still holds one. */
    private record Counter(String table, String column, Optional<String> start) {}

    private static final Counter LOCK_IDS = new Counter(
            "NEXT_LOCK_ID",
            "NL_NEXT",
            Optional.of("SELECT COALESCE(MAX(\"HL_LOCK_EXT_ID\"), 0) + 1 FROM \"HIVE_LOCKS\""));
    private static final Counter COMPACTION_IDS = new Counter("NEXT_COMPACTION_QUEUE_ID", "NCQ_NEXT", Optional.empty());
    private static final Counter TXN_IDS = new Counter("NEXT_TXN_ID", "NTXN_NEXT", Optional.empty());
    private static final Counter TXN_MUTEX = new Counter("TXN_LOCK_TBL", "TXN_LOCK", Optional.of("VALUES (1)"));

    Check grants(Mode mode) throws SourceException {
        String name = "grants";
        List<String> needed = missing("HIVE_LOCKS", "TXNS");
        List<String> delete = inspection.mayDelete() ? List.of() : List.of(inspection.grant("DELETE", "HIVE_LOCKS"));
        List<String> useful = missing("TABLE_PARAMS", "TBLS", "DBS");
        String fix = Stream.of(needed, delete, useful).flatMap(List::stream).collect(Collectors.joining(" "));
        if (!needed.isEmpty()) {
            return Check.fail(name, "The user cannot read the locks and transactions.", fix);
        }
        if (!delete.isEmpty()) {
            return Check.failIf(
                    mode == Mode.ENFORCE, name, "The user may not delete locks, so none can be released.", fix);
        }
        return useful.isEmpty()
                ? Check.pass(name, "The user has all that lockwatch needs.")
                : Check.warn(
                        name, "The audit, the wait for a commit in flight and tables' owners need more grants.", fix);
    }

    Check capture(ChangeLog log) {
        String name = "capture";
        if (metastore.capture() == MetastoreSettings.CaptureMode.POLL) {
            return Check.pass(name, "capture is set to poll.");
        }
        Check.Status status =
                metastore.capture() == MetastoreSettings.CaptureMode.CDC ? Check.Status.FAIL : Check.Status.WARN;
        return log.obstacle()
                .map(obstacle -> Check.told(name, status, obstacle))
                .or(() -> log.auditObstacle()
                        .filter(unused -> metastore.audit())
                        .map(fix -> Check.warn(
                                name, "Changes can be streamed, but lost commits cannot be looked for.", fix)))
                .orElse(Check.pass(name, "Changes can be streamed."));
    }

    Check fence(FenceState fence) {
        Check.Status status = switch (fence.state()) {
            case PROVEN -> Check.Status.PASS;
            case BROKEN -> Check.Status.FAIL;
            case ABSENT, UNPROVEN -> metastore.releaseOverdue().isEmpty() ? Check.Status.WARN : Check.Status.FAIL;
        };
        Check check = Check.told("fence", status, fence.detail());
        return check.fix() != null || status == Check.Status.PASS
                ? check
                : new Check(
                        check.name(),
                        status,
                        check.detail(),
                        "Run 'lockwatch fence install', and grant SELECT on LOCKWATCH_FENCE.");
    }

    Check counters(HiveVersion line) throws SourceException {
        String name = "counters";
        List<String> faults = new ArrayList<>();
        List<String> fixes = new ArrayList<>();
        List<String> grants = new ArrayList<>();
        for (Counter counter : List.of(LOCK_IDS, line == HiveVersion.V4 ? TXN_MUTEX : TXN_IDS, COMPACTION_IDS)) {
            Optional<List<Long>> values = inspection.numbers(counter.table(), counter.column());
            if (values.isEmpty()) {
                grants.add(inspection.grant("SELECT", counter.table()));
            } else if (values.get().size() != 1) {
                faults.add(counter.table() + " has " + values.get().size() + " rows");
                fixes.add(inspection.spell(repair(counter, values.get())));
            }
        }
        if (!faults.isEmpty()) {
            return Check.fail(
                    name,
                    String.join(" and ", faults) + " instead of one, so requests can fail with no lock to show for it.",
                    "With the metastores stopped: " + String.join(" ", fixes));
        }
        return grants.isEmpty()
                ? Check.pass(name, "Each counter table has one row.")
                : Check.unknown(name, "The counter tables cannot be read.", String.join(" ", grants));
    }

    private static String repair(Counter counter, List<Long> highestFirst) {
        String insert = "INSERT INTO \"" + counter.table() + "\" ";
        if (!highestFirst.isEmpty()) {
            return "DELETE FROM \"" + counter.table() + "\"; " + insert + "VALUES (" + highestFirst.get(0) + ");";
        }
        return insert
                + counter.start()
                        .map(query -> query + ";")
                        .orElse("VALUES (N); where N is above every id that was ever given.");
    }

    private List<String> missing(String... tables) throws SourceException {
        List<String> grants = new ArrayList<>();
        for (String table : tables) {
            if (!inspection.mayRead(table)) {
                grants.add(inspection.grant("SELECT", table));
            }
        }
        return grants;
    }
}
