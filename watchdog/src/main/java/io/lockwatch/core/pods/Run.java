package io.lockwatch.core.pods;

import io.lockwatch.events.PodName;

/** One life of one container. {@code seenAt} is a tick; the other times are from the node's clock. */
sealed interface Run {
    PodName pod();

    String container();

    long startedAt();

    record Ongoing(PodName pod, String container, long startedAt, long seenAt) implements Run {}

    record Exited(PodName pod, String container, long startedAt, ContainerState.Terminated exit, long seenAt)
            implements Run {}

    /**
     * It is no longer shown as running, but nothing proves that the process behind its host name has ended.
     *
     * @param endedBy when it was certainly over, or {@link #OPEN}
     * @param doubt a clause for people
     */
    record Unproven(PodName pod, String container, long startedAt, long endedBy, String doubt) implements Run {
        static final long OPEN = Long.MAX_VALUE;

        static Unproven of(Run run, long endedBy, String doubt) {
            return new Unproven(run.pod(), run.container(), run.startedAt(), endedBy, doubt);
        }
    }
}
