package io.lockwatch.it;

import static io.lockwatch.it.Fences.HIVE;
import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.commits.FenceLab;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ways in which enforcing could lose a commit, with real writers and nothing written under {@code policy}. */
class SafeDefaultsIT {
    private static final Instant STARTED = Instant.now().minusSeconds(3_600);

    private static HiveMetastore second;
    private static String namespace;
    private static RunningLockwatch lockwatch;

    @BeforeAll
    static void start() {
        Fences.none();
        second = new HiveMetastore(LAB.workspace(), HIVE.mysql());
        namespace = Stack.newNamespace();
        lockwatch = Stack.run("mode: enforce\n"
                + HIVE.yaml("thrift: ['%s', '%s']".formatted(HIVE.metastore().uri(), second.uri()))
                + Stack.watchingPods(LAB.kubernetes(), namespace));
    }

    @AfterAll
    static void stop() {
        lockwatch.close();
        second.close();
    }

    @Test
    void writerThatIsSuspendedForHalfAnHourKeepsItsLockAndLosesNoCommit() {
        String table = HIVE.newTable();
        IcebergWriter suspended = HIVE.writer(1);
        suspended.beginAppendAndHoldLock(table, "suspended");
        String id = heldOn(table).id();
        HIVE.mysql().execute("UPDATE hive.HIVE_LOCKS SET HL_LAST_HEARTBEAT = HL_LAST_HEARTBEAT - 31 * 60000");
        HIVE.writer(0).beginAppend(table, "waiting");

        Event page = lockwatch.awaitEvent(EventType.ZOMBIE_DETECTED, id);
        Stack.Result byHand = Stack.lockwatch(
                Map.of("LOCKWATCH_DB_PASSWORD", FenceLab.PASSWORD),
                "release",
                id,
                "--reason",
                "stuck",
                "--url",
                HIVE.mysql().url("hive"),
                "--user",
                "lockwatch");
        suspended.finishAppend();
        HIVE.writer(0).awaitCommit();

        assertThat(page.data().lock().verdict()).isEqualTo(Verdict.ABANDONED);
        assertThat(page.callsForAPerson()).isTrue();
        assertThat(byHand.err()).contains("was not released", "may only be suspended");
        assertThat(suspended.commitsOf(table)).containsExactly("seed", "suspended", "waiting");
    }

    @Test
    void deadWritersCallThatLiesUnreadInAStalledMetastoreUndoesNoCommit() {
        String table = HIVE.newTable();
        LabPod pod = LAB.kubernetes()
                .createPod(new PodName(namespace, "doomed"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", STARTED));
        String id;
        try (IcebergWriter doomed = new IcebergWriter(LAB.workspace(), second, "doomed", FenceLab.HEARTBEAT)) {
            doomed.beginAppendAndHoldLock(table, "late");
            id = heldOn(table).id();
            second.server().signal("STOP");
            doomed.goOn();
            Await.until("its swap lies unread", () -> mostBytesUnreadBy(second) > 500);
            doomed.kill();
            pod.report(ContainerReport.oomKilled("main", STARTED, Instant.now()));
            HIVE.writer(0).beginAppend(table, "next");

            Event page = lockwatch.awaitEvent(EventType.RELEASE_WITHHELD, id);

            assertThat(page.data().lock().withheld()).isEqualTo(Withheld.METASTORE_DOWN);
        } finally {
            second.server().signal("CONT");
        }
        lockwatch.awaitEvent(EventType.RELEASE_DONE, id);
        HIVE.writer(0).awaitCommit();
        assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "late", "next");
    }

    @Test
    void aLookForACommitThatIsNotGrantedDiffersFromOneThatFails() throws SourceException {
        Tables tables = new Tables();
        LockRequest lock = new LockRequest(List.of(Row.lock(1, 1).build()));
        assertThat(check(tables, lock)).isEqualTo(TableCheck.UNSEEN);

        tables.sql("GRANT SELECT ON %s.* TO %1$s; CREATE TABLE DBS LIKE hive.DBS; CREATE TABLE TBLS LIKE hive.TBLS"
                .formatted(tables.name));
        assertThat(check(tables, lock)).isEqualTo(TableCheck.LOOK_FAILED);

        tables.sql("CREATE TABLE TABLE_PARAMS LIKE hive.TABLE_PARAMS");
        assertThat(check(tables, lock)).isEqualTo(TableCheck.PLAIN);
    }

    @Test
    void liveLockOfAHive3MetastoreInAnotherZoneIsNotTakenForThePreviousRuns() {
        Instant restarted = Instant.now().minusSeconds(600);
        try (Hive hive = new Hive(HiveRelease.V3_1_3, LAB.mysql(), Map.of(), "-Duser.timezone=Asia/Tokyo")) {
            LAB.kubernetes()
                    .createPod(new PodName(namespace, "restarted"), List.of("main"), manifest -> {})
                    .report(ContainerReport.running("main", restarted)
                            .after(ContainerReport.oomKilled("main", restarted.minusSeconds(86_400), restarted)));
            String live = Long.toString(hive.lock("orders", "restarted", 0));

            try (RunningLockwatch old = Stack.run("mode: enforce\npolicy: {settle: 200ms}\n"
                    + hive.yaml(hive.thriftKey(), "capture: poll")
                    + Stack.watchingPods(LAB.kubernetes(), namespace))) {
                Event page = old.awaitEvent(EventType.RELEASE_WITHHELD, live);
                assertThat(page.data().lock().withheld()).isEqualTo(Withheld.CLOCK_SHIFT);

                hive.lock("orders", "waiter", 0);

                old.awaitEvent(EventType.ZOMBIE_CLEARED, live);
                assertThat(old.awaitLock("the holder", lock -> lock.id().equals(live))
                                .holder()
                                .liveness())
                        .isEqualTo(Liveness.ALIVE);
            }
        }
    }

    private static Lock heldOn(String table) {
        return lockwatch.awaitLock(
                "the lock",
                lock -> lock.state() == LockState.ACQUIRED
                        && lock.targets().get(0).qualifiedName().equals(table));
    }

    private static TableCheck check(Tables tables, LockRequest lock) throws SourceException {
        try (JdbcMetastore database =
                Databases.open(MetastoreSettings.of(tables.login(), List.of()), SystemTicker.INSTANCE)) {
            return LastLook.at(lock, database);
        }
    }

    /** From the kernel's table of sockets, whose second column ends in the local port and whose fifth in the bytes unread. */
    private static long mostBytesUnreadBy(HiveMetastore metastore) {
        String port = ":%04X".formatted(URI.create(metastore.uri()).getPort());
        return Stream.of("tcp", "tcp6")
                .map(Path.of("/proc/net")::resolve)
                .filter(Files::exists)
                .flatMap(file -> LabException.call("Cannot read " + file, () -> Files.readAllLines(file)).stream())
                .map(line -> line.strip().split("\\s+"))
                .filter(socket -> socket[1].endsWith(port))
                .mapToLong(socket -> Long.parseLong(socket[4].split(":")[1], 16))
                .max()
                .orElse(0);
    }
}
