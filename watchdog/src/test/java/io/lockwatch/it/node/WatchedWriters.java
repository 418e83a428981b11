package io.lockwatch.it.node;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.events.EventType;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.it.Stack;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.node.NodePod;
import io.lockwatch.lab.node.PodWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Namespaces for writers on the real node, and one lockwatch that enforces its default policy there. */
final class WatchedWriters implements AutoCloseable {
    /** A lock that is held, and the pod that is to be found for it. */
    record Held(String id, String table, PodName pod) {}

    /** Twice the default {@code settle}, so a release that was due has happened by then. */
    private static final Duration PAST_SETTLE = Duration.ofSeconds(4);

    final String namespace = Stack.unique("writers");
    final String otherNamespace = namespace + "-other";

    private final RunningLockwatch lockwatch;

    /** Makes the tables, and is the next writer of each. It runs in no pod. */
    private final IcebergWriter bystander;

    WatchedWriters() {
        CompletableFuture<IcebergWriter> starting = CompletableFuture.supplyAsync(
                () -> new IcebergWriter(LAB.workspace(), LAB.metastore(), "bystander", PodWriter.USUAL_HEARTBEAT),
                task -> new Thread(task).start());
        LAB.node().createNamespace(namespace, Map.of());
        LAB.node().createNamespace(otherNamespace, Map.of());
        WatchdogUser.create(namespace);
        lockwatch = Stack.run("mode: enforce\n" + sources());
        lockwatch.awaitStreaming();
        bystander = starting.join();
    }

    /** A writer whose pod is not made yet. */
    PodWriter writer(String pod, String container) {
        return writer(pod, container, PodWriter.USUAL_HEARTBEAT);
    }

    PodWriter writer(String pod, String container, Duration heartbeat) {
        return new PodWriter(LAB, new PodName(namespace, pod), container, heartbeat);
    }

    synchronized String newTable() {
        String table = namespace + "." + Stack.unique("t");
        bystander.createTable(table);
        return table;
    }

    Held hold(PodWriter writer) {
        return hold(writer, newTable());
    }

    /** Returns once lockwatch has seen the lock, which must bear the pod's name. */
    Held hold(PodWriter writer, String table) {
        writer.beginAppendAndHoldLock(table, "held");
        // On a busy machine the kubelet's report of the start can be later than the lock.
        writer.process();
        PodName pod = writer.pod().name();
        List<String> ids = LAB.mysql()
                .column(
                        "SELECT HL_LOCK_EXT_ID FROM hive.HIVE_LOCKS WHERE CONCAT(HL_DB, '.', HL_TABLE) = '%s' AND HL_HOST = '%s'"
                                .formatted(table, pod.name()));
        assertThat(ids).hasSize(1);
        lockwatch.awaitLock(
                "the lock of " + pod.name(),
                lock -> lock.id().equals(ids.get(0)) && lock.state() == LockState.ACQUIRED);
        return new Held(ids.get(0), table, pod);
    }

    /** A real lock that the test takes under that host name. Returns once lockwatch has seen it. */
    Held lockFrom(String host, NodePod pod) {
        LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, namespace);
        table.setTablename(Stack.unique("t"));
        table.setOperationType(DataOperationType.NO_TXN);
        String id = LAB.metastore()
                .call(client -> Long.toString(client.lock(new LockRequest(List.of(table), "etl", host))
                        .getLockid()));
        lockwatch.awaitLock("the lock of " + host, lock -> lock.id().equals(id));
        return new Held(id, namespace + "." + table.getTablename(), pod.name());
    }

    /** Released on proof, after which the table takes the next commit. Returns the lock as it was judged. */
    Lock assertReleased(Held held) {
        Lock judged = assertProvenDead(held);
        assertThat(commitsAfterOneMore(held.table())).containsExactly("next");
        return judged;
    }

    Lock assertProvenDead(Held held) {
        patiently()
                .untilAsserted(() -> assertThat(isInDatabase(held))
                        .as(() -> "Still there: " + shown(held))
                        .isFalse());
        Lock judged =
                lockwatch.awaitEvent(EventType.RELEASE_DONE, held.id()).data().lock();
        assertThat(judged.verdict()).isEqualTo(Verdict.DEAD);
        assertThat(judged.holder().pod()).isEqualTo(held.pod());
        return judged;
    }

    /** Shown with that liveness, and kept for longer than a release would take. */
    void assertKept(Held held, Liveness liveness) {
        patiently().during(PAST_SETTLE).until(() -> shown(held).holder().liveness(), liveness::equals);
        assertThat(isInDatabase(held)).isTrue();
    }

    Instant releasedAt(Held held) {
        return lockwatch.awaitEvent(EventType.RELEASE_INTENDED, held.id()).time();
    }

    /** The lock as {@code lockwatch scan} judges it, if a few seconds count as silence. */
    Lock scanImpatiently(Held held) {
        String config = Stack.file(sources() + "policy: {client-heartbeat: 1s, silence: 3s}\n");
        return Stack.lockwatch("scan", "--json", "--config", config).locks().stream()
                .filter(lock -> lock.id().equals(held.id()))
                .findFirst()
                .orElseThrow();
    }

    /** The labels of the table's commits, once the next writer has added its own. */
    synchronized List<String> commitsAfterOneMore(String table) {
        bystander.append(table, "next");
        return bystander.commitsOf(table);
    }

    boolean isInDatabase(Held held) {
        return !LAB.mysql()
                .column("SELECT 1 FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID = " + held.id())
                .isEmpty();
    }

    /** Other tests on the node share the database, so the locks that were rightly kept go too. */
    @Override
    public void close() {
        lockwatch.close();
        bystander.close();
        LAB.mysql().execute("DELETE FROM hive.HIVE_LOCKS WHERE HL_DB = '" + namespace + "'");
    }

    private String sources() {
        return "metastores: {prod: {url: '%s', user: %s, password: %s, thrift: '%s'}}\n"
                        .formatted(
                                LAB.mysql().url("hive"),
                                namespace,
                                WatchdogUser.PASSWORD,
                                LAB.metastore().uri())
                + Stack.watchingPods(LAB.kubernetes(), namespace, otherNamespace);
    }

    private static ConditionFactory patiently() {
        return Awaitility.await().pollInterval(Duration.ofMillis(250)).atMost(Duration.ofMinutes(1));
    }

    private Lock shown(Held held) {
        return lockwatch.locks().stream()
                .filter(lock -> lock.id().equals(held.id()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The lock is gone: " + lockwatch.eventsOf(held.id())));
    }
}
