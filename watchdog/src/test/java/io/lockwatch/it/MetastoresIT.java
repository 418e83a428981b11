package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.SqlServer;
import io.lockwatch.lab.commits.FenceLab;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.plugin.Check;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.HiveSource;
import io.lockwatch.source.hive.settings.DatabaseKind;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import io.lockwatch.source.hive.settings.ThriftSecurity;
import io.lockwatch.source.hive.thrift.ThrowawayTable;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The same promises on each pair of metastore and database. Each metastore runs nine hours ahead of its database, which
 * before Hive 4.0 shifts its heartbeats on MySQL and MariaDB.
 */
@ParameterizedClass(name = "{0} on {1}")
@MethodSource("pairs")
record MetastoresIT(HiveRelease release, DatabaseKind database) {
    private static final boolean ALL = Boolean.getBoolean("lockwatch.all-metastores");

    private static Hive hive;
    private static String namespace;
    private static RunningLockwatch lockwatch;

    /** The other tests run 4.0.0 on MySQL. */
    static Stream<Arguments> pairs() {
        return ALL
                ? Stream.of(HiveRelease.values())
                        .flatMap(release -> Stream.of(DatabaseKind.values()).map(kind -> Arguments.of(release, kind)))
                : Stream.of(
                        Arguments.of(HiveRelease.V2_3_9, DatabaseKind.MARIADB),
                        Arguments.of(HiveRelease.V3_1_3, DatabaseKind.POSTGRESQL));
    }

    @BeforeParameterizedClassInvocation
    static void start(HiveRelease release, DatabaseKind database) {
        SqlServer server = switch (database) {
            case MYSQL -> LAB.mysql();
            case MARIADB -> LAB.mariadb();
            case POSTGRESQL -> LAB.postgres();
        };
        // Before 4.0 a refusal is tried again ten times, by default 2 s apart.
        hive = new Hive(
                release,
                server,
                ALL ? Map.of() : Map.of("hive.hmshandler.retry.interval", "1ms"),
                "-Duser.timezone=Asia/Tokyo");
        hive.grantTables();
        namespace = Stack.newNamespace();
        lockwatch = Stack.run("mode: enforce\npolicy: {settle: 200ms}\n"
                + hive.yaml(hive.thriftKey(), "capture: cdc", "protect: [sales.kept]")
                + Stack.watchingPods(LAB.kubernetes(), namespace));
        lockwatch.awaitStreaming();
        lockwatch.awaitAuditing();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        lockwatch.close();
        hive.close();
    }

    @Test
    void releasesADeadWritersLockAndKeepsALiveOnes() {
        Instant started = Instant.now().minusSeconds(60);
        LabPod pod = LAB.kubernetes()
                .createPod(new PodName(namespace, "writer"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        long held = hive.lock("orders", "writer", 0);
        long live = hive.lock("other", "laptop", 0);
        Lock shown = lockwatch.awaitLock(
                "the live lock", lock -> lock.id().equals(Long.toString(live)) && lock.state() == LockState.ACQUIRED);

        pod.report(ContainerReport.oomKilled("main", started, Instant.now()));

        assertThat(lockwatch
                        .awaitEvent(EventType.RELEASE_DONE, Long.toString(held))
                        .data()
                        .lock()
                        .verdict())
                .isEqualTo(Verdict.DEAD);
        assertThat(shown.verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(List.of(shown.lastHeartbeat(), shown.acquiredAt()))
                .allSatisfy(time -> assertThat(time).isBetween(started, Instant.now()));
        assertThat(List.of(hive.hasLock(held), hive.hasLock(live))).containsExactly(false, true);
    }

    /** With trinodb/trino 11798. */
    @Test
    void abortsADeadClientsTransactionsButNoneThatIsAnothersProtectedOrForReplication() {
        Instant started = Instant.now().minusSeconds(60);
        LabPod pod = LAB.kubernetes()
                .createPod(new PodName(namespace, "hs2"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        long fresh = hive.openTransaction("other");
        long replication = hive.openTransaction(release == HiveRelease.V2_3_9 ? "other" : "hs2");
        long guarded = hive.openTransaction("hs2");
        long bare = hive.openTransaction("hs2");
        long locking = hive.openTransaction("hs2");
        long kept = hive.lock("kept", "hs2", guarded);
        long lock = hive.lock("acid", "hs2", locking);
        lockwatch.awaitLock("the last lock", shown -> shown.id().equals(Long.toString(lock)));
        if (release != HiveRelease.V2_3_9) {
            hive.sql("UPDATE \"TXNS\" SET \"TXN_TYPE\" = 1 WHERE \"TXN_ID\" = " + replication);
        }

        pod.report(ContainerReport.oomKilled("main", started, Instant.now()));

        assertThat(lockwatch
                        .awaitEvent(EventType.RELEASE_DONE, Long.toString(lock))
                        .data()
                        .transaction()
                        .verdict())
                .isEqualTo(Verdict.DEAD);
        assertThat(lockwatch
                        .awaitEvent(EventType.RELEASE_WITHHELD, Long.toString(kept))
                        .data()
                        .transaction()
                        .withheld())
                .isEqualTo(Withheld.PROTECTED);
        Await.until(
                "the one without a lock is aborted",
                () -> hive.stateOfTransaction(bare).equals("a"));
        assertThat(LongStream.of(fresh, replication, guarded, locking).mapToObj(hive::stateOfTransaction))
                .containsExactly("o", "o", "o", "a");
        assertThat(hive.hasLock(lock)).isFalse();

        lockwatch.post("/api/v1/sources/prod/locks/" + kept + "/release", Map.of("reason", "checked"));
        assertThat(hive.stateOfTransaction(guarded)).isEqualTo("a");
    }

    @Test
    void tellsATransactionalTableFromAPlainOneThroughTheDatabaseAndThroughThrift() {
        hive.metastore.createDatabase("kinds");
        hive.createTable("kinds", "ledger", Map.of("transactional", "true"));
        hive.createTable("kinds", "files", Map.of());

        for (MetastoreSettings settings : List.of(
                MetastoreSettings.of(hive.login(), List.of()),
                MetastoreSettings.of(
                        Optional.empty(),
                        MetastoreSettings.thriftAddresses(hive.metastore.uri()),
                        ThriftSecurity.PLAIN))) {
            try (HiveSource source = new HiveSource(settings, SystemTicker.INSTANCE)) {
                assertThat(Stream.of("ledger", "files", "none")
                                .map(name -> source.kindOf(new Target("kinds", name, null, LockType.EXCLUSIVE))))
                        .containsExactly(TableKind.TRANSACTIONAL, TableKind.OTHER, TableKind.OTHER);
            }
        }
    }

    @Test
    void keepsALockWhoseHeartbeatIsBeingWritten() throws Exception {
        long id = hive.lock("racing", "laptop", 0);
        try (JdbcMetastore tables = hive.open();
                Connection heartbeat = hive.begin(
                        "UPDATE \"HIVE_LOCKS\" SET \"HL_LAST_HEARTBEAT\" = \"HL_LAST_HEARTBEAT\" + 1 WHERE \"HL_LOCK_EXT_ID\" = "
                                + id)) {
            LockRequest judged =
                    new LockRequest(tables.read(Set.of(Subject.lock(id))).locks());
            CompletableFuture<Boolean> deleted = CompletableFuture.supplyAsync(
                    () -> LabException.call("Delete", () -> tables.deleteIfUnchanged(judged)));
            String waiting = hive.isOnPostgres()
                    ? "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%DELETE%doomed%' AND wait_event_type = 'Lock'"
                    : "SELECT 1 FROM information_schema.PROCESSLIST WHERE INFO LIKE 'DELETE doomed%'";
            Await.until(
                    "the delete waits",
                    () -> deleted.isDone() || !hive.column(waiting).isEmpty());
            heartbeat.commit();

            assertThat(deleted.get()).isFalse();
            assertThat(tables.deleteIfUnchanged(judged)).isFalse();
            assertThat(tables.deleteIfUnchanged(new LockRequest(
                            tables.read(Set.of(Subject.lock(id))).locks())))
                    .isTrue();
        }
    }

    @Test
    void seesACommitInFlight() throws Exception {
        try (ThrowawayTable table = throwaway();
                JdbcMetastore tables = hive.open()) {
            LockRequest lock = new LockRequest(List.of(
                    Row.lock(1, 1).on(ThrowawayTable.DATABASE, table.name()).build()));
            try (Connection commit =
                    hive.begin("UPDATE \"TABLE_PARAMS\" SET \"PARAM_VALUE\" = 'x' WHERE \"PARAM_KEY\" = 'comment'")) {
                assertThat(LastLook.at(lock, tables)).isEqualTo(TableCheck.BEING_WRITTEN);
                commit.rollback();
            }
            assertThat(LastLook.at(lock, tables)).isEqualTo(TableCheck.PLAIN);
        }
    }

    @Test
    void oneLookAtSeveralTablesHoldsUpOnlyTheOneThatIsBeingWritten() throws Exception {
        try (ThrowawayTable written = throwaway();
                ThrowawayTable calm = throwaway();
                JdbcMetastore tables = hive.open();
                Connection commit = hive.begin(
                        "UPDATE \"TBLS\" SET \"OWNER\" = 'ann' WHERE \"TBL_NAME\" = '" + written.name() + "'")) {
            List<Target> targets = Stream.of(
                            written.name().toUpperCase(Locale.ROOT), calm.name(), "not_created", "\uD83D\uDE00")
                    .map(name -> Target.named(ThrowawayTable.DATABASE + "." + name))
                    .toList();

            Map<Target, TableCheck> found = tables.inspector().check(Set.copyOf(targets), Source.Look.LAST_CHECK);

            assertThat(targets.stream().map(found::get))
                    .containsExactly(TableCheck.BEING_WRITTEN, TableCheck.PLAIN, TableCheck.PLAIN, TableCheck.PLAIN);
            commit.commit();
            assertThat(tables.ownersOf(Set.copyOf(targets)))
                    .isEqualTo(Map.of(targets.get(0), "ann", targets.get(1), "lockwatch"));
        }
    }

    @Test
    void agreesWithTheMetastoreOnWhoWaits() {
        try (JdbcMetastore tables = hive.open()) {
            new LockGame(hive.metastore, release, tables, false).play(12);
        }
    }

    @Test
    void seesTheSameRowsThroughThriftAlone() throws SourceException {
        hive.lock("listed", "laptop", 0);
        hive.lock("listed", "lister", hive.openTransaction("lister"));
        MetastoreSettings alone = MetastoreSettings.of(
                Optional.empty(), MetastoreSettings.thriftAddresses(hive.metastore.uri()), ThriftSecurity.PLAIN);
        try (JdbcMetastore tables = hive.open();
                HiveSource thrift = new HiveSource(alone, SystemTicker.INSTANCE)) {
            for (String db : List.of("default", "sales", "missing")) {
                assertThat(thrift.tablesIn(db)).isEqualTo(tables.tablesIn(db));
            }
            Snapshot stored = tables.readAll();
            Snapshot told = thrift.readAll();

            assertThat(told.version())
                    .isEqualTo(stored.version())
                    .hasToString(release.isBefore4() ? release.name().substring(0, 4) : "V4");
            assertThat(tables.readRange(IdRange.EVERYTHING).locks())
                    .containsExactlyInAnyOrderElementsOf(stored.locks());
            long first = stored.locks().get(0).id();
            assertThat(tables.readRange(new IdRange(first, Long.MAX_VALUE)).locks())
                    .isNotEmpty()
                    .isEqualTo(stored.locks().stream()
                            .filter(row -> row.id() > first)
                            .toList());
            assertThat(told.locks()).containsExactlyInAnyOrderElementsOf(stored.locks());
            assertThat(told.transactions())
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
                            "agent", release == HiveRelease.V3_1_3 ? "type" : "agent")
                    .containsExactlyInAnyOrderElementsOf(stored.transactions());
        }
    }

    @Test
    void auditsALostCommitUntilTheFenceRefusesIt() throws SourceException {
        try (ThrowawayTable table = throwaway()) {
            table.swapTo("/t/00001-winner.metadata.json");
            table.swapTo("/t/00001-stale.metadata.json");
            Await.until(
                    "the loss is reported",
                    () -> lockwatch.events().stream()
                            .anyMatch(event -> event.is(EventType.COMMIT_LOST)
                                    && event.data().overwritten().equals("/t/00001-winner.metadata.json")));
        }
        boolean atomic = release == HiveRelease.V4_0_1 || (release == HiveRelease.V4_0_0 && hive.isOnPostgres());
        Checkup.of(hive.yaml(hive.thriftKey()), true)
                .shows(
                        "probe-lock-free",
                        atomic ? Check.Status.PASS : Check.Status.FAIL,
                        atomic ? "safe" : release.isBefore4() ? "ignores the check" : "HIVE-28121")
                .shows(
                        "probe-lock",
                        release.isBefore4() && !hive.isOnPostgres() ? Check.Status.WARN : Check.Status.PASS)
                .shows(
                        "housekeeper",
                        Check.Status.WARN,
                        release.isBefore4() ? "compactor.initiator.on=true" : "housekeeping.threads.on=true")
                .shows(
                        "upgrade",
                        release == HiveRelease.V4_0_1 ? Check.Status.PASS : Check.Status.WARN,
                        "get_table",
                        "Java 21")
                .passes("database", "grants", "capture", "thrift", "txn-timeout");
        try {
            Stack.Result installed = hive.fence("install");
            assertThat(installed.status()).as(installed.err()).isZero();
            hive.sql(Fences.grantsTo(hive.name));

            Checkup.of(hive.yaml(hive.thriftKey()), true).passes("fence", "probe-lock-free");
            // Iceberg's client needs get_table.
            if (release != HiveRelease.V4_0_1) {
                losesNoCommitToAWriterThatLostItsLock();
            }
        } finally {
            assertThat(hive.fence("remove").status()).isZero();
        }
        assertThat(hive.metastore.<List<String>>call(client -> client.get_all_tables("default")))
                .isEmpty();
    }

    private void losesNoCommitToAWriterThatLostItsLock() {
        try (IcebergWriter late = new IcebergWriter(LAB.workspace(), hive.metastore, "late", FenceLab.HEARTBEAT);
                IcebergWriter other = new IcebergWriter(LAB.workspace(), hive.metastore, "other", FenceLab.HEARTBEAT)) {
            other.createTable("sales.fenced", List.of("commit.status-check.num-retries=0"));
            late.beginAppendAndHoldLock("sales.fenced", "late");
            hive.sql("DELETE FROM \"HIVE_LOCKS\" WHERE \"HL_HOST\" = 'late'");
            other.append("sales.fenced", "first");
            String answer = late.ask("go on");

            if (release.isBefore4()) {
                // The metastore keeps the fence's words to itself, so the writer cannot know that it may retry.
                assertThat(answer).startsWith("failed").contains("CommitStateUnknown");
                late.append("sales.fenced", "late");
            }
            assertThat(other.commitsOf("sales.fenced")).containsExactly("first", "late");
        }
    }

    private static ThrowawayTable throwaway() throws SourceException {
        return new ThrowawayTable(
                MetastoreSettings.thriftAddresses(hive.metastore.uri()).get(0),
                ThriftSecurity.PLAIN,
                "/t/00000-first.metadata.json");
    }
}
