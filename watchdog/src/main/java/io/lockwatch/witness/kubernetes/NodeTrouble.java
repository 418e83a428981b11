package io.lockwatch.witness.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why the status of a node's pods cannot be believed. */
final class NodeTrouble {
    private NodeTrouble() {}

    /** A clause such as "is unreachable"; empty for a node that is ready. */
    static Optional<String> of(Node node) {
        List<String> taints = Stream.ofNullable(node.getSpec())
                .flatMap(spec -> spec.getTaints().stream())
                .map(Taint::getKey)
                .toList();
        String ready = Stream.ofNullable(node.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "Ready".equals(condition.getType()))
                .map(NodeCondition::getStatus)
                .findFirst()
                .orElse("False");
        if (taints.contains("node.kubernetes.io/out-of-service")) {
            return Optional.of("is out of service");
        }
        if (ready.equals("Unknown") || taints.contains("node.kubernetes.io/unreachable")) {
            return Optional.of("is unreachable");
        }
        return ready.equals("True") ? Optional.empty() : Optional.of("is not ready");
    }
}
