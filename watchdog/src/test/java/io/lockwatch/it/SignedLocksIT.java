package io.lockwatch.it;

import static io.lockwatch.it.Fences.HIVE;
import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Verdict;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.commits.FenceLab;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.TcpProxy;
import io.lockwatch.lab.process.TcpProxy.Fate;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the catalog jar does to a real writer's lock. The writer's calls pass through a proxy that can lose them. */
class SignedLocksIT {
    private static final List<String> CALLS = new CopyOnWriteArrayList<>();
    private static volatile Predicate<TcpProxy.Chunk> lost = chunk -> false;
    private static TcpProxy proxy;
    private static IcebergWriter writer;

    @BeforeAll
    static void start() {
        proxy = new TcpProxy(Ports.LOOPBACK, URI.create(HIVE.metastore().uri()), chunk -> {
            if (!chunk.isReply()) {
                CALLS.add(chunk.header());
            }
            return lost.test(chunk) ? Fate.CUT : Fate.PASS;
        });
        writer = new IcebergWriter(LAB.workspace(), setup(FenceLab.HEARTBEAT).withJar("lock-job=nightly orders"));
    }

    @AfterEach
    void mendTheNetwork() {
        lost = chunk -> false;
    }

    @AfterAll
    static void stop() {
        writer.close();
        proxy.close();
    }

    @Test
    void fenceAndJarFreeATableThatIsOnNoListAndThePausedWriterCommitsAfterAll() {
        Fences.proven();
        String table = HIVE.newTable();
        try (RunningLockwatch lockwatch = Stack.run("mode: enforce\npolicy: {fenced-hold: 2s}\n" + HIVE.yaml())) {
            writer.beginAppendAndHoldLock(table, "paused");
            Lock held = lockwatch.awaitLock("the lock", lock -> lock.state() == LockState.ACQUIRED);
            assertThat(held.holder().job()).isEqualTo("nightly_orders");
            assertThat(held.holder().signature().iceberg()).isEqualTo("1.10.1");
            // What release 0.1 asks of an Iceberg commit lock's agent.
            assertThat(held.holder().agent()).startsWith("Iceberg-");

            HIVE.writer(0).append(table, "waiting");
            writer.finishAppend();

            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_DONE, held.id())
                            .data()
                            .lock()
                            .verdict())
                    .isEqualTo(Verdict.OVERDUE);
            assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "waiting", "paused");
        }
    }

    @Test
    void lateSwapFirstConfirmsItsLockSoThatNothingIsLostEvenWithoutTheFence() {
        Fences.none();
        String table = HIVE.newTable();

        String answer = Fences.overtake(writer, table, () -> {
            Instant late = Instant.now().plusSeconds(1);
            HIVE.writer(0).append(table, "other");
            Await.until("the hold is over a second old", () -> Instant.now().isAfter(late));
        });

        assertThat(answer).isEqualTo("committed");
        assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "other", "late");
    }

    @Test
    void usualCommitMakesNoCallThatIcebergsOwnCatalogWouldNot() {
        String table = HIVE.newTable();
        // A commit that a busy machine stretches past a second is not a usual one.
        Await.until("a commit makes only Iceberg's own lock calls", () -> {
            CALLS.clear();
            writer.append(table, Stack.unique("usual"));
            return CALLS.stream()
                            .filter(call -> call.contains("lock") || call.contains("heartbeat"))
                            .count()
                    == 2;
        });

        assertThat(CALLS).anyMatch(call -> call.contains("unlock")).noneMatch(call -> call.contains("show_locks"));
    }

    @Test
    void failedUnlockIsRetriedUntilItWorks() {
        String table = HIVE.newTable();
        lost = chunk -> !chunk.isReply() && chunk.header().contains("unlock");

        writer.append(table, "leaky");
        assertThat(agentsOn(table)).hasSize(1);

        lost = chunk -> false;
        Await.until("the lock is gone", () -> agentsOn(table).isEmpty());
    }

    @Test
    void icebergFindsItsSignedLockAfterTheReplyWasLost() {
        String table = HIVE.newTable();
        // Hive's client sends the request once more by itself. That one never arrives, and then Iceberg has to look.
        CALLS.clear();
        lost = chunk -> chunk.header().contains("\4lock")
                && (chunk.isReply()
                        || CALLS.stream()
                                        .filter(call -> call.contains("\4lock"))
                                        .count()
                                > 1);

        writer.append(table, "found");

        assertThat(CALLS).anyMatch(call -> call.contains("show_locks"));
        assertThat(agentsOn(table)).isEmpty();
    }

    /** Without the jar, this release deletes the metadata file that it has just committed. */
    @Test
    void oldestIcebergKeepsALandedCommitWhoseHeartbeatFailsDuringTheSwapAndCanBeLeftUnsigned() {
        Fences.none();
        String table = HIVE.newTable();
        try (IcebergWriter old = new IcebergWriter(
                LAB.workspace(),
                setup(Duration.ofMillis(200)).ofRelease("1.3.0").withJar("lock-signature=false"))) {
            List<String> agents = new CopyOnWriteArrayList<>();
            lost = chunk -> {
                if (chunk.isReply() && chunk.header().contains("alter_table")) {
                    agents.addAll(agentsOn(table));
                    Fences.deleteLocks();
                    CALLS.clear();
                    Await.until(
                            "a heartbeat has failed",
                            () -> CALLS.stream()
                                            .filter(call -> call.contains("heartbeat"))
                                            .count()
                                    > 1);
                }
                return false;
            };

            assertThat(old.ask("append " + table + " old")).startsWith("failed CommitStateUnknownException");
            assertThat(HIVE.writer(0).commitsOf(table)).containsExactly("seed", "old");
            assertThat(agents).singleElement().asString().matches("Iceberg-[0-9a-f-]{36}");
        }
    }

    private static IcebergWriter.Setup setup(Duration heartbeat) {
        return new IcebergWriter.Setup(HIVE.metastore(), "signer", heartbeat).through(proxy.uri());
    }

    private static List<String> agentsOn(String table) {
        return HIVE.mysql()
                .column("SELECT HL_AGENT_INFO FROM hive.HIVE_LOCKS WHERE CONCAT(HL_DB, '.', HL_TABLE) = '" + table
                        + "'");
    }
}
