package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.lab.ContainerReport.backingOff;
import static io.lockwatch.lab.ContainerReport.lost;
import static io.lockwatch.lab.ContainerReport.oomKilled;
import static io.lockwatch.lab.ContainerReport.running;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.core.Row;
import io.lockwatch.events.EventType;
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
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of the proof of death, with a real API server and an enforcing lockwatch. */
class PodEvidenceIT {
    private static final String MAIN = "main";
    private static final AtomicLong IDS = new AtomicLong();

    private static Tables tables;
    private static String namespace;
    private static String otherNamespace;
    private static String unwatchedNamespace;
    private static RunningLockwatch lockwatch;

    private final String host = Stack.unique("pod-");
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final Instant started = now.minusSeconds(100);
    private final Instant heartbeat = now.minusSeconds(50);
    private final Instant finished = now.minusSeconds(40);
    private final ContainerReport killed = oomKilled(MAIN, started, finished);

    @BeforeAll
    static void start() {
        tables = new Tables();
        namespace = Stack.newNamespace();
        otherNamespace = Stack.newNamespace();
        unwatchedNamespace = Stack.newNamespace();
        lockwatch = Stack.run("mode: enforce\npolicy: {settle: 200ms}\n" + tables.yaml()
                + Stack.watchingPods(LAB.kubernetes(), namespace, otherNamespace));
    }

    @AfterAll
    static void stop() {
        lockwatch.close();
    }

    @Test
    void runningContainerIsAliveUntilItsExitIsReported() {
        LabPod pod = pod().report(running(MAIN, started));
        long id = assertKept(host, heartbeat, Liveness.ALIVE);

        pod.report(killed);

        Lock released = lockwatch
                .awaitEvent(EventType.RELEASE_DONE, Long.toString(id))
                .data()
                .lock();
        assertThat(released.holder().pod()).isEqualTo(new PodName(namespace, host));
        assertThat(released.why()).endsWith("was OOMKilled 10s after the last heartbeat.");
    }

    @Test
    void exitInLastStateFreesTheOldLockButNotTheRestartsOwn() {
        pod().report(running(MAIN, now.minusSeconds(30)).after(killed));

        assertReleased(host, heartbeat);
        assertKept(host, now.minusSeconds(20), Liveness.ALIVE);
    }

    @Test
    void exitCountsWhileTheRestartBacksOff() {
        pod().report(backingOff(MAIN).after(killed));

        assertReleased(host, heartbeat);
    }

    @Test
    void exitIsKeptAfterThePodIsDeleted() {
        pod().report(running(MAIN, started)).report(killed).forceDelete();

        assertReleased(host, heartbeat);
    }

    @Test
    void exitIsKeptAfterLastStateHasMovedOn() {
        ContainerReport second =
                oomKilled(MAIN, now.minusSeconds(30), now.minusSeconds(20)).after(killed);
        pod().report(killed)
                .report(second)
                .report(running(MAIN, now.minusSeconds(10)).after(second));

        assertReleased(host, heartbeat);
    }

    @Test
    void newPodOfTheSameNameOwnsOnlyLaterLocks() {
        pod().report(killed).forceDelete();
        pod().report(running(MAIN, now.minusSeconds(30)));

        assertReleased(host, heartbeat);
        assertKept(host, now.minusSeconds(20), Liveness.ALIVE);
    }

    @Test
    void containerThatStartedAfterOrExitedBeforeTheHeartbeatIsNoCandidate() {
        pod().report(killed);

        assertKept(host, started.minusSeconds(5), Liveness.UNKNOWN);
        assertKept(host, finished.plusMillis(2_001), Liveness.UNKNOWN);
        assertReleased(host, finished.plusMillis(2_000));
    }

    @Test
    void runningNamesakeInAnotherNamespaceKeepsTheLock() {
        pod().report(killed);
        LAB.kubernetes()
                .createPod(new PodName(otherNamespace, host), List.of(MAIN), manifest -> {})
                .report(running(MAIN, started));

        assertKept(host, heartbeat, Liveness.ALIVE);
    }

    @Test
    void podInAnUnwatchedNamespaceProvesNothing() {
        LAB.kubernetes()
                .createPod(new PodName(unwatchedNamespace, host), List.of(MAIN), manifest -> {})
                .report(killed);

        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "flink-main-container",
                "spark-kubernetes-driver",
                "spark-kubernetes-executor",
                "base",
                "annotated"
            })
    void onlyTheMainContainerCountsEvenBehindASidecar(String main) {
        LabPod pod = pod(host, List.of("sidecar", main), manifest -> {
            manifest.withObject("/metadata/labels").put("dag_id", "nightly");
            manifest.withObject("/metadata/annotations").put("kubectl.kubernetes.io/default-container", "annotated");
        });
        pod.report(oomKilled("sidecar", started, finished), running(main, started));
        long id = assertKept(host, heartbeat, Liveness.ALIVE);

        pod.report(
                running("sidecar", now.minusSeconds(35)).after(oomKilled("sidecar", started, finished)),
                oomKilled(main, started, now));

        tables.awaitGone(id);
        assertReleased(host, now.minusSeconds(20));
    }

    @Test
    void withNoMainContainerAllMustExit() {
        LabPod pod = pod(host, List.of("base", "second"), manifest -> {});
        pod.report(oomKilled("base", started, finished), running("second", started));
        long id = assertKept(host, heartbeat, Liveness.ALIVE);

        pod.report(oomKilled("base", started, finished), oomKilled("second", started, finished));

        tables.awaitGone(id);
    }

    @Test
    void heartbeatAfterTheExitWasSeenVoidsTheProof() {
        // Just after a full second, so that the heartbeat still falls within finishedAt + 2 s.
        Await.until("a second begins", () -> System.currentTimeMillis() % 1_000 < 200);
        pod().report(oomKilled(MAIN, started, Instant.now().plusSeconds(1)));
        awaitPodsSeen();

        long id = assertKept(host, Instant.now(), Liveness.UNKNOWN);

        assertReleased(host, heartbeat);
        assertThat(tables.ids()).contains(id);
    }

    @Test
    void exitStampedInTheFutureVoidsTheProof() {
        pod().report(oomKilled(MAIN, started, now.plusSeconds(600)));

        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void podDeletedWhileShownAsRunningIsUnknownEvenIfANamesakeExited() {
        pod().report(running(MAIN, started)).forceDelete();
        pod().report(killed);

        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void phaseFailedAloneIsUnknown() {
        pod().report(running(MAIN, started)).markFailed();

        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void containerStatusUnknownIsUnknownEvenWithTimes() {
        Map<String, Object> guess = Map.of(
                "reason",
                "ContainerStatusUnknown",
                "exitCode",
                137,
                "startedAt",
                started.toString(),
                "finishedAt",
                finished.toString());
        LabPod pod = pod().report(running(MAIN, started)).report(lost(MAIN));
        assertKept(host, heartbeat, Liveness.UNKNOWN);

        pod.report(new ContainerReport(MAIN, Map.of("terminated", guess), Map.of(), 0));
        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void emptyHostIsUnknown() {
        pod().report(killed);

        assertKept("", heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void hostNetworkPodMakesAHolderAliveButNeverDead() {
        String node = Stack.unique("node-");
        LabPod pod = pod(
                host,
                List.of(MAIN),
                manifest ->
                        manifest.withObject("/spec").put("hostNetwork", true).put("nodeName", node + ".example.test"));
        pod.report(running(MAIN, started));
        assertKept(node, heartbeat, Liveness.ALIVE);
        assertKept(node + ".corp.test", heartbeat, Liveness.ALIVE);

        pod.report(killed);
        assertKept(node, heartbeat, Liveness.UNKNOWN);
        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void longPodNamesAreCutAndMayCollide() {
        String cut = (host + "x".repeat(62)).substring(0, 62);
        pod(cut + "-1", List.of(MAIN), manifest -> {}).report(killed);
        assertReleased(cut, heartbeat);

        pod(cut + "-2", List.of(MAIN), manifest -> {}).report(running(MAIN, started));
        assertKept(cut, heartbeat, Liveness.ALIVE);
    }

    @Test
    void hostnameAndSubdomainReplaceThePodsName() {
        pod(
                        host,
                        List.of(MAIN),
                        manifest -> manifest.withObject("/spec")
                                .put("hostname", host + "-own")
                                .put("subdomain", "jobs"))
                .report(killed);

        assertReleased(host + "-own", heartbeat);
        assertReleased(host.toUpperCase(Locale.ROOT) + "-own.jobs." + namespace + ".svc.cluster.local", heartbeat);
        assertKept(host + "-own.jobs." + otherNamespace + ".svc.cluster.local", heartbeat, Liveness.UNKNOWN);
        assertKept(host, heartbeat, Liveness.UNKNOWN);
    }

    @Test
    void hostnameOverrideComesFirst() {
        pod(
                        host,
                        List.of(MAIN),
                        manifest -> manifest.withObject("/spec")
                                .put("hostname", host + "-own")
                                .put("hostnameOverride", host + ".example.test"))
                .report(killed);

        assertReleased(host + ".example.test", heartbeat);
        assertKept(host + "-own", heartbeat, Liveness.UNKNOWN);
    }

    private LabPod pod() {
        return pod(host, List.of(MAIN), manifest -> {});
    }

    private static LabPod pod(String name, List<String> containers, Consumer<ObjectNode> edit) {
        return LAB.kubernetes().createPod(new PodName(namespace, name), containers, edit);
    }

    private void assertReleased(String from, Instant lastHeartbeat) {
        awaitPodsSeen();
        long id = lock(from, lastHeartbeat);

        assertThat(lockwatch
                        .awaitEvent(EventType.RELEASE_DONE, Long.toString(id))
                        .data()
                        .lock()
                        .verdict())
                .isEqualTo(Verdict.DEAD);
        assertThat(tables.ids()).doesNotContain(id);
    }

    private long assertKept(String from, Instant lastHeartbeat, Liveness liveness) {
        awaitPodsSeen();
        long id = lock(from, lastHeartbeat);
        awaitPodsSeen();

        assertThat(tables.ids()).contains(id);
        assertThat(lockwatch.locks())
                .filteredOn(lock -> lock.id().equals(Long.toString(id)))
                .extracting(lock -> lock.holder().liveness())
                .containsExactly(liveness);
        return id;
    }

    /** Kills a marker pod in each namespace. Once their locks are released, all before them has been seen and has settled. */
    private void awaitPodsSeen() {
        Stream.of(namespace, otherNamespace)
                .map(where -> new PodName(where, Stack.unique("marker-")))
                .map(marker -> {
                    LAB.kubernetes()
                            .createPod(marker, List.of(MAIN), manifest -> {})
                            .report(killed);
                    return lock(marker.name(), heartbeat);
                })
                .toList()
                .forEach(tables::awaitGone);
    }

    private static long lock(String from, Instant lastHeartbeat) {
        long id = IDS.incrementAndGet();
        tables.insert(
                Row.lock(id, lastHeartbeat.toEpochMilli()).on("sales", "t" + id).from(from));
        return id;
    }
}
