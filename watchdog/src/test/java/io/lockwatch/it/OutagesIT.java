package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.ApiServer;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.MySql;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutagesIT {
    @Test
    void databaseWithoutBinlogIsPolledAndPickedUpAgainAfterItWasAway() {
        try (MySql mysql = new MySql(LAB.workspace(), "--skip-log-bin")) {
            Tables tables = new Tables(mysql);
            mysql.close();
            try (RunningLockwatch lockwatch = Stack.run(Stack.ENFORCE + tables.yaml())) {
                assertThat(lockwatch.source().at("/problems/0").asText()).contains("cannot be reached");

                mysql.restart();
                tables.insert(Row.lock(1, minutesAgo(60)));
                tables.awaitGone(1);
                Await.until(
                        "it says why it polls",
                        () -> lockwatch.source().get("captureReason").asText().contains("The binlog is off"));

                mysql.close();
                Await.until(
                        "it is blind", () -> !lockwatch.source().get("healthy").asBoolean());
                mysql.restart();
                Await.until("it has recovered twice", () -> sight(lockwatch).size() == 4);
                assertThat(sight(lockwatch)).containsExactly("blind", "recovered", "blind", "recovered");
            }
        }
    }

    @Test
    void releasesNothingOnAReadOnlyOrShiftedDatabase() {
        try (MySql mysql = new MySql(LAB.workspace(), "--default-time-zone=+05:30", "--binlog-format=STATEMENT")) {
            Tables current = new Tables(mysql);
            Tables hive3 = new Tables(mysql);
            hive3.sql("ALTER TABLE HIVE_LOCKS MODIFY HL_TABLE varchar(128)");
            current.insert(Row.lock(1, minutesAgo(60)), Row.lock(3, minutesAgo(0)));
            hive3.insert(Row.lock(2, minutesAgo(60)));
            mysql.execute("SET GLOBAL read_only = ON");
            try (RunningLockwatch lockwatch = Stack.run(Stack.ENFORCE + current.yaml() + hive3.entry("old"))) {
                assertThat(lockwatch
                                .awaitEvent(EventType.RELEASE_WITHHELD, "1")
                                .data()
                                .lock()
                                .withheld())
                        .isEqualTo(Withheld.READ_REPLICA);

                mysql.execute("SET GLOBAL read_only = OFF");

                current.awaitGone(1);
                lockwatch.awaitLock(
                        "the shift", lock -> lock.id().equals("2") && lock.withheld() == Withheld.CLOCK_SHIFT);
                assertThat(current.ids()).containsExactly(3L);
                assertThat(hive3.ids()).containsExactly(2L);
            }
        }
    }

    @Test
    void withholdsWhileTheApiServerIsAwayAndRelistsAfterwards() {
        ApiServer kubernetes = LAB.kubernetes();
        Tables tables = new Tables();
        String namespace = Stack.newNamespace();
        Instant started = Instant.ofEpochMilli(minutesAgo(120));
        LabPod pod = kubernetes
                .createPod(new PodName(namespace, "writer"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        tables.insert(Row.lock(1, minutesAgo(60)));
        try (RunningLockwatch lockwatch = Stack.run(Stack.ENFORCE + tables.yaml() + Stack.watchingPods(kubernetes))) {
            kubernetes.server().signal("STOP");
            try {
                Await.until("it is blind", () -> sight(lockwatch).contains("blind"));
                tables.insert(Row.lock(2, minutesAgo(60)).from("elsewhere"));
                assertThat(lockwatch
                                .awaitEvent(EventType.RELEASE_WITHHELD, "2")
                                .data()
                                .lock()
                                .withheld())
                        .isEqualTo(Withheld.BLIND);
            } finally {
                kubernetes.restart();
            }

            tables.awaitGone(2);
            assertThat(tables.ids()).containsExactly(1L);
            pod.report(ContainerReport.oomKilled("main", started, Instant.now()));
            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_DONE, "1")
                            .data()
                            .lock()
                            .verdict())
                    .isEqualTo(Verdict.DEAD);
        }
    }

    @Test
    void withholdsWhileTheMetastoreOrTheJournalIsAwayAndRemembersAcrossKill9() throws IOException {
        Tables tables = new Tables();
        int thriftPort = Ports.free();
        tables.insert(Row.lock(1, minutesAgo(60)));
        try (RunningLockwatch lockwatch =
                Stack.run(Stack.ENFORCE + tables.yaml("thrift: 'thrift://127.0.0.1:" + thriftPort + "'"))) {
            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_WITHHELD, "1")
                            .data()
                            .lock()
                            .withheld())
                    .isEqualTo(Withheld.METASTORE_DOWN);
            List<Event> before = lockwatch.events();
            lockwatch.restart();
            assertThat(lockwatch.events()).isEqualTo(before);

            Path journal = lockwatch.stateDir().resolve("journal");
            Path away = Files.move(journal, journal.resolveSibling("away"));
            try (ServerSocket listening = new ServerSocket(thriftPort, 1_000, InetAddress.getLoopbackAddress())) {
                hangUpOnEachCaller(listening);
                lockwatch.awaitLock("the failed journal", lock -> lock.withheld() == Withheld.JOURNAL_FAILED);
                assertThat(tables.ids()).containsExactly(1L);

                Files.move(away, journal);
                lockwatch.awaitEvent(EventType.RELEASE_DONE, "1");
            }
        }
    }

    /** As a metastore that wants another protocol does. */
    private static void hangUpOnEachCaller(ServerSocket listening) {
        new Thread(() -> {
                    try {
                        while (true) {
                            listening.accept().close();
                        }
                    } catch (IOException closed) {
                        System.out.println("The port is closed");
                    }
                })
                .start();
    }

    private static List<String> sight(RunningLockwatch lockwatch) {
        return lockwatch.events().stream()
                .map(Event::type)
                .filter(type -> type.contains(".source."))
                .map(type -> type.replaceAll(".*\\.", ""))
                .toList();
    }
}
