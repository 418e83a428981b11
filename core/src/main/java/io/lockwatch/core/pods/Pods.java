package io.lockwatch.core.pods;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.events.PodName;
import java.util.Optional;

/** What a verdict asks about pods. */
public interface Pods {
    /** For a set-up without Kubernetes. */
    Pods NOT_WATCHED = (heartbeat, clock) -> new Evidence.Unknown(null, "no pods are watched");

    Evidence evidence(Heartbeat heartbeat, DatabaseClock clock);

    /** Takes a heartbeat that lockwatch has read. Who locks, and when, is evidence too. */
    default void hear(Heartbeat heartbeat, DatabaseClock clock) {}

    default PodLabels labelsOf(PodName pod) {
        return PodLabels.NONE;
    }

    /** Why the evidence may be out of date, if it may be. */
    default Optional<String> blindness() {
        return Optional.empty();
    }

    /** Asks the API server afresh, and waits a few seconds at most. Says whether the evidence is up to date now. */
    default boolean refresh() {
        return true;
    }
}
