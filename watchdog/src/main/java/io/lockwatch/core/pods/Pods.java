package io.lockwatch.core.pods;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.events.PodName;
import java.util.Optional;

/** What a verdict asks about pods. */
public interface Pods {
    /** For a set-up without Kubernetes. */
    Pods NOT_WATCHED = (host, heartbeat, clock) -> new Evidence.Unknown(null, "no pods are watched");

    Evidence evidence(String host, long heartbeat, DatabaseClock clock);

    default PodLabels labelsOf(PodName pod) {
        return PodLabels.NONE;
    }

    /** Why the evidence may be out of date, if it may be. */
    default Optional<String> blindness() {
        return Optional.empty();
    }
}
