package io.lockwatch.core.pods;

import io.lockwatch.events.PodName;
import java.util.List;
import java.util.Set;

/**
 * A pod, as the API server showed it at one moment.
 *
 * @param hostNames every name under which it could appear in a lock row, as {@link HostNames#key}s
 * @param onHostNetwork it shares those names with everything else on its node
 * @param ended its phase is Failed or Succeeded, which the control plane may set without asking the kubelet
 * @param mainContainers the containers that may hold a lock; if empty, all may
 */
public record PodSighting(
        PodName name,
        String uid,
        long createdAt,
        Set<String> hostNames,
        boolean onHostNetwork,
        boolean ended,
        Set<String> mainContainers,
        List<Container> containers,
        PodLabels labels) {

    public record Container(String name, ContainerState state, ContainerState lastState) {}

    boolean mayHoldLocks(String container) {
        return mainContainers.isEmpty() || mainContainers.contains(container);
    }
}
