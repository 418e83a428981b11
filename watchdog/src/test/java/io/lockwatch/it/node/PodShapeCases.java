package io.lockwatch.it.node;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.PodName;
import io.lockwatch.it.Stack;
import io.lockwatch.it.node.WatchedWriters.Held;
import io.lockwatch.lab.node.Node;
import io.lockwatch.lab.node.NodePod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which pod a host name leads to, and which of its containers count. No commit is at stake, so the containers only print
 * the host name that the kubelet gave them and sleep, and the test takes a lock in that name.
 */
abstract class PodShapeCases {
    private static final String MAIN = "main";

    private final WatchedWriters watched;
    private final String name = Stack.unique("shape-");
    private final List<NodePod> pods = new ArrayList<>();

    PodShapeCases(WatchedWriters watched) {
        this.watched = watched;
    }

    @AfterEach
    void deletePods() {
        pods.forEach(NodePod::deleteIfPresent);
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @ValueSource(
            strings = {"flink-main-container", "spark-kubernetes-driver", "spark-kubernetes-executor", "base", "named"})
    void onlyTheMainContainerCounts(String main) {
        NodePod pod = run(watched.namespace, name, List.of("before", main, "after"), manifest -> {
            manifest.withObject("/metadata/labels").put("dag_id", "nightly");
            manifest.withObject("/metadata/annotations").put("kubectl.kubernetes.io/default-container", "named");
        });
        Held held = watched.lockFrom(hostName(pod, main), pod);
        kill(pod, "before");
        watched.assertKept(held, Liveness.ALIVE);

        kill(pod, main);

        watched.assertProvenDead(held);
    }

    @Test
    @Execution(CONCURRENT)
    void withNoMainContainerAllMustExit() {
        NodePod pod = run(watched.namespace, name, List.of("base", "second"), manifest -> {});
        Held held = watched.lockFrom(hostName(pod, "base"), pod);
        kill(pod, "base");
        watched.assertKept(held, Liveness.ALIVE);

        kill(pod, "second");

        watched.assertProvenDead(held);
    }

    @Test
    @Execution(CONCURRENT)
    void runningNamesakeInAnotherNamespaceKeepsTheLock() {
        NodePod pod = run(watched.namespace, name, List.of(MAIN), manifest -> {});
        run(watched.otherNamespace, name, List.of(MAIN), manifest -> {});
        Held held = watched.lockFrom(hostName(pod, MAIN), pod);

        kill(pod, MAIN);

        watched.assertKept(held, Liveness.ALIVE);
    }

    @Test
    @Execution(CONCURRENT)
    void podInAnUnwatchedNamespaceProvesNothing() {
        LAB.node().createNamespace(name, Map.of());
        NodePod pod = run(name, name, List.of(MAIN), manifest -> {});
        Held held = watched.lockFrom(hostName(pod, MAIN), pod);

        kill(pod, MAIN);

        watched.assertKept(held, Liveness.UNKNOWN);
    }

    @Test
    @Execution(CONCURRENT)
    void hostNetworkPodMakesAHolderAliveButNeverDead() {
        NodePod pod = runWithSpec(spec -> spec.put("hostNetwork", true));
        assertThat(hostName(pod, MAIN)).isEqualTo(Node.NAME);
        Held held = watched.lockFrom(Node.NAME, pod);
        Held byFullName = watched.lockFrom(Node.NAME + ".corp.test", pod);
        Held byPodName = watched.lockFrom(name, pod);
        watched.assertKept(held, Liveness.ALIVE);
        watched.assertKept(byFullName, Liveness.ALIVE);

        kill(pod, MAIN);

        watched.assertKept(held, Liveness.UNKNOWN);
        assertThat(watched.isInDatabase(byPodName)).isTrue();
    }

    @Test
    @Execution(CONCURRENT)
    void longPodNamesAreCutAndMayCollide() {
        String cut = (name + "x".repeat(62)).substring(0, 62);
        NodePod first = run(watched.namespace, cut + "-1", List.of(MAIN), manifest -> {});
        NodePod second = run(watched.namespace, cut + "-2", List.of(MAIN), manifest -> {});
        assertThat(hostName(first, MAIN)).isEqualTo(hostName(second, MAIN));
        Held held = watched.lockFrom(hostName(second, MAIN), second);
        kill(first, MAIN);
        watched.assertKept(held, Liveness.ALIVE);

        kill(second, MAIN);

        second.await("has lost its lock", () -> !watched.isInDatabase(held));
    }

    @Test
    @Execution(CONCURRENT)
    void hostnameAndSubdomainReplaceThePodsName() {
        NodePod pod = runWithSpec(spec -> spec.put("hostname", name + "-own").put("subdomain", "jobs"));
        String own = hostName(pod, MAIN);
        String full = own.toUpperCase(Locale.ROOT) + ".jobs.%s.svc.cluster.local";
        List<Held> its = List.of(watched.lockFrom(own, pod), watched.lockFrom(full.formatted(watched.namespace), pod));
        List<Held> others =
                List.of(watched.lockFrom(name, pod), watched.lockFrom(full.formatted(watched.otherNamespace), pod));

        kill(pod, MAIN);

        its.forEach(watched::assertProvenDead);
        others.forEach(held -> watched.assertKept(held, Liveness.UNKNOWN));
    }

    @Test
    @Execution(CONCURRENT)
    void hostnameOverrideComesFirst() {
        NodePod pod =
                runWithSpec(spec -> spec.put("hostname", name + "-own").put("hostnameOverride", name + ".lab.test"));
        Held its = watched.lockFrom(hostName(pod, MAIN), pod);
        Held other = watched.lockFrom(name + "-own", pod);

        kill(pod, MAIN);

        watched.assertProvenDead(its);
        watched.assertKept(other, Liveness.UNKNOWN);
    }

    private NodePod runWithSpec(Consumer<ObjectNode> edit) {
        return run(watched.namespace, name, List.of(MAIN), manifest -> edit.accept(manifest.withObject("/spec")));
    }

    /** Returns once all its containers are shown as running. */
    private NodePod run(String namespace, String podName, List<String> containers, Consumer<ObjectNode> edit) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode().put("restartPolicy", "Never");
        containers.forEach(container -> Node.addContainer(
                spec, container, List.of("/busybox", "sh", "-c", "/busybox hostname; exec /busybox sleep inf")));
        NodePod pod = LAB.node().run(new PodName(namespace, podName), spec, edit);
        pods.add(pod);
        containers.forEach(pod::process);
        return pod;
    }

    private static String hostName(NodePod pod, String container) {
        pod.await("has printed its host name", () -> !pod.log(container).isBlank());
        return pod.log(container).strip();
    }

    private static void kill(NodePod pod, String container) {
        pod.process(container).destroyForcibly();
        pod.await("reports the exit", () -> !pod.isShownRunning(container));
    }
}
