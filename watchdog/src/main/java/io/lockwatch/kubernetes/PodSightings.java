package io.lockwatch.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.lockwatch.core.pods.ContainerState;
import io.lockwatch.core.pods.PodSighting;
import io.lockwatch.events.PodName;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps of a pod the little that the proof of death needs. */
final class PodSightings {
    private static final String DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";
    private static final Set<String> ENGINE_CONTAINERS =
            Set.of("flink-main-container", "spark-kubernetes-driver", "spark-kubernetes-executor");

    /** Too common a name to go by without Airflow's labels. */
    private static final String AIRFLOW_CONTAINER = "base";

    private static final Set<String> AIRFLOW_LABELS =
            Set.of("dag_id", "kubernetes_pod_operator", "kubernetes_executor");

    private PodSightings() {}

    static PodName nameOf(Pod pod) {
        return new PodName(pod.getMetadata().getNamespace(), pod.getMetadata().getName());
    }

    static PodSighting of(Pod pod) {
        PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
        long createdAt = time(pod.getMetadata().getCreationTimestamp()).orElse(0L);
        return new PodSighting(
                nameOf(pod),
                pod.getMetadata().getUid(),
                createdAt,
                PodHostNames.of(pod),
                Boolean.TRUE.equals(pod.getSpec().getHostNetwork()),
                "Failed".equals(status.getPhase()) || "Succeeded".equals(status.getPhase()),
                mainContainers(pod),
                containers(pod, status, createdAt),
                JobLabels.of(pod.getMetadata()));
    }

    private static Set<String> mainContainers(Pod pod) {
        ObjectMeta meta = pod.getMetadata();
        boolean airflow = !Collections.disjoint(meta.getLabels().keySet(), AIRFLOW_LABELS);
        return pod.getSpec().getContainers().stream()
                .map(Container::getName)
                .filter(name -> ENGINE_CONTAINERS.contains(name)
                        || (airflow && name.equals(AIRFLOW_CONTAINER))
                        || name.equals(meta.getAnnotations().get(DEFAULT_CONTAINER)))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static List<PodSighting.Container> containers(Pod pod, PodStatus status, long createdAt) {
        Map<String, PodSighting.Container> containers = new LinkedHashMap<>();
        // In a running pod, a container of which nothing is said may well run.
        ContainerState unreported =
                "Running".equals(status.getPhase()) ? new ContainerState.Running(createdAt) : new ContainerState.Idle();
        for (Container container : pod.getSpec().getContainers()) {
            containers.put(
                    container.getName(),
                    new PodSighting.Container(container.getName(), unreported, new ContainerState.Idle()));
        }
        List<ContainerStatus> reported = Stream.of(
                        status.getInitContainerStatuses(),
                        status.getContainerStatuses(),
                        status.getEphemeralContainerStatuses())
                .flatMap(List::stream)
                .toList();
        for (ContainerStatus container : reported) {
            containers.put(
                    container.getName(),
                    new PodSighting.Container(
                            container.getName(),
                            state(container.getState(), createdAt),
                            state(container.getLastState(), createdAt)));
        }
        return List.copyOf(containers.values());
    }

    private static ContainerState state(
            io.fabric8.kubernetes.api.model.@Nullable ContainerState state, long createdAt) {
        if (state != null && state.getRunning() != null) {
            return new ContainerState.Running(
                    time(state.getRunning().getStartedAt()).orElse(createdAt));
        }
        return state == null || state.getTerminated() == null
                ? new ContainerState.Idle()
                : ended(state.getTerminated());
    }

    private static ContainerState ended(ContainerStateTerminated exit) {
        Optional<Long> finishedAt = time(exit.getFinishedAt());
        if (finishedAt.isEmpty() || "ContainerStatusUnknown".equals(exit.getReason())) {
            return new ContainerState.Lost();
        }
        return new ContainerState.Terminated(
                time(exit.getStartedAt()).orElse(null),
                finishedAt.get(),
                requireNonNullElse(exit.getReason(), ""),
                requireNonNullElse(exit.getExitCode(), 0),
                requireNonNullElse(exit.getContainerID(), ""));
    }

    /** The kubelet writes the start of 1970 for a time that it does not know. */
    private static Optional<Long> time(@Nullable String stamp) {
        return Optional.ofNullable(stamp)
                .map(text -> Instant.parse(text).toEpochMilli())
                .filter(millis -> millis > 0);
    }
}
