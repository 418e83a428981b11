package io.lockwatch.core.pods;

import io.lockwatch.core.pods.Run.Exited;
import io.lockwatch.core.pods.Run.Ongoing;
import io.lockwatch.core.pods.Run.Unproven;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that was seen of one pod, by UID. */
final class PodHistory {
    private final Map<String, ContainerHistory> containers = new LinkedHashMap<>();
    private PodSighting latest;
    private List<Run> runs = List.of();

    PodHistory(PodSighting first) {
        latest = first;
    }

    PodSighting latest() {
        return latest;
    }

    void observe(PodSighting pod, long now) {
        latest = pod;
        for (PodSighting.Container container : pod.containers()) {
            containers
                    .computeIfAbsent(container.name(), name -> new ContainerHistory(pod.name(), name, pod.createdAt()))
                    .observe(container.state(), container.lastState(), now);
        }
        runs = containers.values().stream()
                .flatMap(ContainerHistory::runs)
                .filter(run -> latest.mayHoldLocks(run.container()))
                .map(this::inThisPod)
                .toList();
    }

    /** The runs of the containers that may hold a lock. */
    List<Run> runs() {
        return runs;
    }

    /** What is left once the pod is deleted. A deletion stops no process on a node that is cut off. */
    Stream<Run> remains() {
        return runs.stream()
                .map(run -> run instanceof Ongoing
                        ? Unproven.of(run, Unproven.OPEN, "was still shown as running when the pod was deleted")
                        : run);
    }

    private Run inThisPod(Run run) {
        if (run instanceof Ongoing && latest.ended()) {
            return Unproven.of(run, Unproven.OPEN, "reported no exit, though the pod's phase says that it has ended");
        }
        if (run instanceof Exited exited && latest.onHostNetwork()) {
            return Unproven.of(run, exited.exit().finishedAt(), "exited, but shared its host name with its whole node");
        }
        return run;
    }
}
