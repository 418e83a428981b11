package io.lockwatch.core.watch;

import io.lockwatch.core.pods.PodLabels;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Holder;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Target;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds who answers for a lock: its pod's owner, else its namespace's, else its table's, else its user. */
public record Owners(
        Pods pods, Function<String, Optional<String>> ofNamespace, Function<Target, Optional<String>> ofTable) {
    EventData addTo(EventData description) {
        Holder holder = description.judged().orElseThrow().holder();
        Optional<PodName> pod = Optional.ofNullable(holder.pod());
        return pod.map(pods::labelsOf)
                .map(PodLabels::owner)
                .or(() -> pod.map(PodName::namespace).flatMap(ofNamespace))
                .or(() -> Stream.ofNullable(description.lock())
                        .flatMap(lock -> lock.targets().stream())
                        .filter(target -> target.table() != null)
                        .findFirst()
                        .flatMap(ofTable))
                .or(() -> Optional.of(holder.user()).filter(user -> !user.isEmpty()))
                .map(description::ownedBy)
                .orElse(description);
    }
}
