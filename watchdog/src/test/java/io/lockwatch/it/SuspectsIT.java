package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.core.Row;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ends that prove nothing, in statuses that the lab's own kubelet cannot be made to write. */
class SuspectsIT {
    private static final Instant STARTED = Instant.now().minusSeconds(7_200).truncatedTo(ChronoUnit.SECONDS);
    private static final AtomicLong IDS = new AtomicLong();

    private static Tables tables;
    private static String namespace;
    private static RunningLockwatch lockwatch;

    @BeforeAll
    static void start() {
        tables = new Tables();
        namespace = Stack.newNamespace();
        lockwatch = Stack.run("mode: enforce\npolicy: {settle: 200ms}\n" + tables.yaml()
                + Stack.watchingPods(LAB.kubernetes(), namespace));
    }

    @AfterAll
    static void stop() {
        lockwatch.close();
    }

    @ParameterizedTest
    @CsvSource({"NotFound, 137", "Error, -137"})
    void exitThatAVirtualKubeletMadeUpIsNoProof(String reason, int code) {
        String name = Stack.unique("virtual");
        Map<String, Object> exit = Map.of(
                "reason",
                reason,
                "exitCode",
                code,
                "startedAt",
                STARTED.toString(),
                "finishedAt",
                Instant.now().toString());
        create(name, List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", STARTED))
                .report(new ContainerReport("main", Map.of("terminated", exit), Map.of(), 0));

        assertKept(name, "no exit was reported");
    }

    @Test
    void exitOfTheFirstContainerThatIstioCallsTheDefaultIsNoProof() {
        create(
                        "meshed",
                        List.of("first", "writer", "istio-proxy"),
                        manifest -> manifest.withObject("/metadata/annotations")
                                .put("kubectl.kubernetes.io/default-container", "first"))
                .report(
                        ContainerReport.oomKilled("first", STARTED, Instant.now()),
                        ContainerReport.running("writer", STARTED),
                        ContainerReport.running("istio-proxy", STARTED));

        assertKept("meshed", "container writer of pod " + namespace + "/meshed still runs");
    }

    @Test
    void exitIsNoProofOnceAnUnwatchedClusterHasLockedUnderTheSameName() {
        long elsewhere = IDS.incrementAndGet();
        tables.insert(Row.lock(elsewhere, System.currentTimeMillis())
                .on("other", "cluster")
                .from("twin"));
        Instant lockedAt = lockwatch
                .awaitLock("the twin's lock", lock -> lock.holder().host().equals("twin"))
                .lastHeartbeat();
        Instant started = lockedAt.plusSeconds(3).truncatedTo(ChronoUnit.SECONDS);
        Await.until("the watched pod starts", () -> Instant.now().isAfter(started));
        LabPod pod = create("twin", List.of("main"), manifest -> {}).report(ContainerReport.running("main", started));
        tables.sql("UPDATE HIVE_LOCKS SET HL_LAST_HEARTBEAT = %d WHERE HL_HOST = 'twin'"
                .formatted(System.currentTimeMillis()));
        lockwatch.awaitLock(
                "the pod",
                lock -> lock.holder().host().equals("twin") && lock.holder().liveness() == Liveness.ALIVE);

        pod.report(ContainerReport.oomKilled("main", started, Instant.now()));

        Lock shown = lockwatch.awaitLock(
                "the exit",
                lock -> lock.holder().host().equals("twin") && lock.holder().liveness() != Liveness.ALIVE);
        assertThat(shown.holder().liveness()).isEqualTo(Liveness.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"DeletionByPodGC, Failed", "EvictionByEvictionAPI, Failed", "TerminationByKubelet, Running"})
    void disruptionIsNoProofUnlessTheKubeletHasEndedThePod(String reason, String phase) {
        String name = Stack.unique("disrupted");
        create(name, List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", STARTED))
                .report(ContainerReport.lost("main"));
        patchStatus(
                name,
                Map.of(
                        "phase",
                        phase,
                        "conditions",
                        List.of(Map.of("type", "DisruptionTarget", "status", "True", "reason", reason))));

        assertKept(name, "no exit was reported");
    }

    @ParameterizedTest
    @CsvSource({
        "False, , is not ready",
        "Unknown, , is unreachable",
        "True, node.kubernetes.io/out-of-service, is out of service"
    })
    void podOnANodeInTroubleIsNotSaidToRun(String ready, String taint, String trouble) {
        String name = Stack.unique("stranded");
        LAB.kubernetes()
                .send(
                        "POST",
                        "/api/v1/nodes",
                        Map.of(
                                "metadata", Map.of("name", name),
                                "spec",
                                        Map.of(
                                                "taints",
                                                taint == null
                                                        ? List.of()
                                                        : List.of(Map.of("key", taint, "effect", "NoExecute"))),
                                "status", Map.of("conditions", List.of(Map.of("type", "Ready", "status", ready)))));
        create(name, List.of("main"), manifest -> manifest.withObject("/spec").put("nodeName", name))
                .report(ContainerReport.running("main", STARTED));

        assertKept(name, "its node " + trouble);
    }

    @ParameterizedTest
    @CsvSource({"10.244.1.7, 10.244.1.7", "fd00::7, fd00:0:0:0:0:0:0:7%eth0"})
    void transactionUnderAnAddressFindsItsPod(String address, String asJavaWritesIt) {
        String name = Stack.unique("trino");
        long txn = IDS.incrementAndGet();
        create(name, List.of("trino-coordinator", "jmx-exporter"), manifest -> {})
                .report(
                        ContainerReport.oomKilled("trino-coordinator", STARTED, Instant.now()),
                        ContainerReport.running("jmx-exporter", STARTED));
        patchStatus(name, Map.of("podIP", address, "podIPs", List.of(Map.of("ip", address))));
        tables.openTransaction(txn, Tables.minutesAgo(1));
        tables.sql("UPDATE TXNS SET TXN_HOST = '%s' WHERE TXN_ID = %d".formatted(asJavaWritesIt, txn));

        Await.until(
                "its death is reported",
                () -> lockwatch.events().stream()
                        .flatMap(event -> Stream.ofNullable(event.data().transaction()))
                        .anyMatch(dead -> dead.verdict() == Verdict.DEAD
                                && dead.holder().pod().name().equals(name)));
    }

    private static LabPod create(String name, List<String> containers, Consumer<ObjectNode> edit) {
        return LAB.kubernetes().createPod(new PodName(namespace, name), containers, edit);
    }

    private static void patchStatus(String pod, Map<String, Object> status) {
        LAB.kubernetes()
                .send(
                        "PATCH",
                        "/api/v1/namespaces/" + namespace + "/pods/" + pod + "/status",
                        Map.of("status", status));
    }

    /** A pod that is made later is seen later, so the release of its lock shows that this one's status has been judged. */
    private static void assertKept(String host, String why) {
        long kept = IDS.incrementAndGet();
        long control = IDS.incrementAndGet();
        tables.insert(
                Row.lock(kept, Tables.minutesAgo(60)).on("a", host).from(host),
                Row.lock(control, Tables.minutesAgo(1)).on("b", host).from("after-" + host));
        create("after-" + host, List.of("main"), manifest -> {})
                .report(ContainerReport.oomKilled("main", STARTED, Instant.now()));
        tables.awaitGone(control);

        lockwatch.awaitLock(
                "why it is kept",
                lock -> lock.id().equals(Long.toString(kept)) && lock.why().contains(why));
    }
}
