package io.lockwatch.doctor;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.jdbc.Inspection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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

    Check fence(FenceState fence) throws SourceException {
        Check.Status status = switch (fence.state()) {
            case PROVEN -> Check.Status.PASS;
            case BROKEN -> Check.Status.FAIL;
            case ABSENT, UNPROVEN -> metastore.releaseOverdue().isEmpty() ? Check.Status.WARN : Check.Status.FAIL;
        };
        if (fence.state() != FenceState.Kind.ABSENT) {
            return Check.told("fence", status, fence.detail());
        }
        // On MySQL, a user with no grant on the fence cannot tell whether it is there.
        return new Check(
                "fence",
                status,
                Check.told("fence", status, fence.detail()).detail(),
                "Run 'lockwatch fence install' as an administrator, and then: "
                        + String.join(" ", new GrantCheck(metastore, inspection).forFence()));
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
}
