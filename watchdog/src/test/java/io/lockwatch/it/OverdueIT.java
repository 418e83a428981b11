package io.lockwatch.it;

import static io.lockwatch.it.Fences.HIVE;
import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.config.ConfigFile;
import io.lockwatch.config.Configured;
import io.lockwatch.core.Row;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.commits.FenceLab;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.TcpProxy;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.junit.jupiter.api.Test;

/** What the fence buys, and what stands in for it. No pod is watched here. */
class OverdueIT {
    @Test
    void pausedWriterIsOvertakenBehindTheFenceAndNoCommitIsLost() {
        Fences.proven();
        String table = HIVE.newTable();
        try (RunningLockwatch lockwatch =
                Stack.run("mode: enforce\npolicy: {fenced-hold: 1s}\n" + HIVE.yaml("release-overdue: ['sales.*']"))) {
            HIVE.writer(1).beginAppendAndHoldLock(table, "paused");
            Lock held =
                    lockwatch.awaitLock("the lock", lock -> isOn(lock, table) && lock.state() == LockState.ACQUIRED);
            HIVE.writer(1).freeze();
            try {
                HIVE.writer(0).append(table, "waiting");
            } finally {
                HIVE.writer(1).thaw();
            }
            HIVE.writer(1).finishAppend();

            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_DONE, held.id())
                            .data()
                            .lock()
                            .verdict())
                    .isEqualTo(Verdict.OVERDUE);
            assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "waiting", "paused");
            assertThat(lockwatch.source().at("/fence/state").asText()).isEqualTo("proven");
            assertThat(lockwatch.events()).noneMatch(event -> event.is(EventType.COMMIT_LOST));
            Await.until(
                    "the refusal is journaled",
                    () -> lockwatch.events().stream().anyMatch(event -> event.is(EventType.FENCE_REFUSED)));
        }
    }

    /** Iceberg 1.3.0 deletes the metadata file that it has just committed if it finds its lock gone. */
    @Test
    void oldIcebergKeepsItsLockBehindTheFenceHoweverSilentAndEvenOnAListedTable() {
        Fences.proven();
        String unlisted = HIVE.newTable();
        String listed = HIVE.newTable();
        try (IcebergWriter old = IcebergWriter.ofRelease(
                        "1.3.0",
                        LAB.workspace(),
                        HIVE.metastore(),
                        HIVE.metastore().uri(),
                        FenceLab.HEARTBEAT);
                RunningLockwatch lockwatch =
                        Stack.run("mode: enforce\n" + HIVE.yaml("release-overdue: [" + listed + "]"))) {
            old.append(listed, "old");
            for (String table : List.of(unlisted, listed)) {
                old.beginAppendAndHoldLock(table, "suspended");
                HIVE.writer(0).beginAppend(table, "waiting");
                String id = lockwatch
                        .awaitLock("a waiter", lock -> lock.waiters() > 0 && isOn(lock, table))
                        .id();
                HIVE.mysql()
                        .execute("UPDATE hive.HIVE_LOCKS SET HL_LAST_HEARTBEAT = HL_LAST_HEARTBEAT - 31 * 60000,"
                                + " HL_ACQUIRED_AT = HL_ACQUIRED_AT - 31 * 60000 WHERE HL_LOCK_STATE = 'a'");

                Lock paged = lockwatch
                        .awaitEvent(EventType.ZOMBIE_DETECTED, id)
                        .data()
                        .lock();
                old.finishAppend();
                HIVE.writer(0).awaitCommit();

                assertThat(paged.action()).isEqualTo(Action.PAGE);
                assertThat(paged.why())
                        .contains(table.equals(listed) ? "Iceberg before 1.9 writes to it" : "not listed");
                assertThat(HIVE.writer(0).commitsOf(table)).endsWith("suspended", "waiting");
            }
        }
    }

    @Test
    void lockOfAClientThatDoesNotNameIcebergIsKnownByItsTable() {
        Fences.proven();
        String table = HIVE.newTable();
        try (RunningLockwatch lockwatch =
                Stack.run("mode: enforce\npolicy: {fenced-hold: 1s}\n" + HIVE.yaml("release-overdue: ['sales.*']"))) {
            LockComponent whole = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, "sales");
            whole.setTablename(table.split("\\.")[1]);
            long id = HIVE.metastore().call(client -> {
                var request =
                        new org.apache.hadoop.hive.metastore.api.LockRequest(List.of(whole), "alice", "coordinator");
                request.setAgentInfo("20261231_211800_00004_pch93");
                return client.lock(request).getLockid();
            });

            HIVE.writer(0).append(table, "waiting");

            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_DONE, Long.toString(id))
                            .data()
                            .lock()
                            .verdict())
                    .isEqualTo(Verdict.OVERDUE);
            assertThat(lockwatch.get("/api/v1/coverage").get("hosts"))
                    .anyMatch(host -> host.get("host").asText().equals("coordinator")
                            && host.get("outcome").asText().equals("fenced"));
        }
    }

    @Test
    void deadWritersLockGoesWithoutSettleBehindTheFenceAndItsLateCallIsRefused() {
        Fences.proven();
        String table = HIVE.newTable();
        PodName name = new PodName(Stack.newNamespace(), "doomed");
        Instant startedAt = Instant.now();
        LabPod pod = LAB.kubernetes()
                .createPod(name, List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", startedAt));
        CompletableFuture<Void> heldBack = new CompletableFuture<>();
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        try (TcpProxy network =
                        new TcpProxy(Ports.LOOPBACK, URI.create(HIVE.metastore().uri()), chunk -> {
                            if (!chunk.isReply() && chunk.header().contains("alter_table")) {
                                heldBack.complete(null);
                                delivered.orTimeout(2, TimeUnit.MINUTES).join();
                            }
                            return TcpProxy.Fate.PASS;
                        });
                IcebergWriter doomed = new IcebergWriter(
                        LAB.workspace(),
                        new IcebergWriter.Setup(HIVE.metastore(), name.name(), FenceLab.HEARTBEAT)
                                .through(network.uri()));
                RunningLockwatch lockwatch = Stack.run("mode: enforce\npolicy: {settle: 1h}\n" + HIVE.yaml()
                        + Stack.watchingPods(LAB.kubernetes(), name.namespace()))) {
            doomed.beginAppend(table, "late");
            Await.until("its swap is on its way", heldBack::isDone);
            doomed.kill();
            pod.report(ContainerReport.oomKilled("main", startedAt, Instant.now()));

            HIVE.writer(0).append(table, "next");
            long refused = lockwatch.source().at("/fence/refused").asLong();
            delivered.complete(null);

            Await.until(
                    "the late call is refused",
                    () -> lockwatch.source().at("/fence/refused").asLong() > refused);
            assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "next");
        }
    }

    @Test
    void tableCountsAsFencedOnlyIfAStaleSwapOfItWouldBeRefused() throws SourceException {
        Fences.proven();
        String table = HIVE.newTable();
        try (JdbcMetastore database = asLockwatch()) {
            assertThat(LastLook.at(lockOn(table), database)).isEqualTo(TableCheck.FENCED);
            assertThat(LastLook.at(lockOn("sales.not_created"), database)).isEqualTo(TableCheck.PLAIN);

            MetastoreSettings ofSeveral = Configured.firstMetastore(
                    ConfigFile.read(Path.of(Stack.file(HIVE.yaml("multi-primary: true"))), Map.of()));
            try (JdbcMetastore onePrimary = Databases.open(ofSeveral, SystemTicker.INSTANCE)) {
                assertThat(LastLook.at(lockOn(table), onePrimary)).isEqualTo(TableCheck.UNSEEN);
            }

            String unnumbered = HIVE.newTable();
            Fences.pointAt(unnumbered, "/x/v3.metadata.json");
            assertThat(LastLook.at(lockOn(unnumbered), database)).isEqualTo(TableCheck.PLAIN);

            String exempt = HIVE.newTable();
            HIVE.fence("exempt", exempt);
            assertThat(LastLook.at(lockOn(exempt), database)).isEqualTo(TableCheck.PLAIN);
            assertThat(LastLook.at(lockOn(table), database)).isEqualTo(TableCheck.FENCED);

            HIVE.mysql().execute("DELETE FROM hive.LOCKWATCH_FENCE_LOG WHERE KIND = 'proof'");
            assertThat(LastLook.at(lockOn(table), database)).isEqualTo(TableCheck.PLAIN);
        }
    }

    /** As in apache/iceberg 14096. */
    @Test
    void deadWritersCallThatIsStillRunningHoldsTheReleaseBackAndABackupDoesNot() throws SQLException, SourceException {
        Fences.none();
        String table = HIVE.newTable();
        String other = HIVE.newTable();
        try (Connection backup = HIVE.mysql().connect();
                Connection unrelated = HIVE.mysql().connect();
                JdbcMetastore database = asLockwatch();
                IcebergWriter doomed =
                        new IcebergWriter(LAB.workspace(), HIVE.metastore(), "doomed", FenceLab.HEARTBEAT)) {
            unrelated
                    .createStatement()
                    .execute("BEGIN; SELECT * FROM hive.TABLE_PARAMS; " + Fences.setting(other, "numRows", "7"));
            // The metastore's transaction will stop at this row, after it has written others.
            backup.createStatement()
                    .execute("BEGIN; SELECT * FROM hive.TABLE_PARAMS WHERE PARAM_KEY = 'snapshot-count' AND TBL_ID = "
                            + Fences.idOf(table) + " FOR SHARE");
            assertThat(LastLook.at(lockOn(table), database)).isEqualTo(TableCheck.PLAIN);

            doomed.beginAppend(table, "in-flight");
            Await.until("the call is stuck", () -> LastLook.at(lockOn(table), database) == TableCheck.BEING_WRITTEN);
            doomed.kill();
            try (RunningLockwatch lockwatch = Stack.run(
                    "mode: enforce\npolicy: {client-heartbeat: 100ms, silence: 1s, abandon-after: 1s, release-on-silence: true}\n"
                            + HIVE.yaml())) {
                Lock kept = lockwatch.awaitLock("why it waits", lock -> lock.withheld() == Withheld.COMMIT_IN_FLIGHT);
                lockwatch.awaitEvent(EventType.RELEASE_WITHHELD, kept.id());

                backup.createStatement().execute("COMMIT");

                lockwatch.awaitEvent(EventType.RELEASE_DONE, kept.id());
            }
        }
        HIVE.writer(0).append(table, "next");
        assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "in-flight", "next");
    }

    private static boolean isOn(Lock lock, String table) {
        return lock.targets().get(0).qualifiedName().equals(table);
    }

    private static JdbcMetastore asLockwatch() {
        return Databases.open(
                MetastoreSettings.of(
                        DatabaseLogin.of(
                                HIVE.mysql().url("hive"), Optional.of("lockwatch"), Optional.of(FenceLab.PASSWORD)),
                        List.of()),
                SystemTicker.INSTANCE);
    }

    private static LockRequest lockOn(String table) {
        return new LockRequest(List.of(Row.lock(1, 1).on(table.split("\\.")).build()));
    }
}
