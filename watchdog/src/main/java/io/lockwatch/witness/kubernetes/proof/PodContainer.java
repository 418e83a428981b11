package io.lockwatch.witness.kubernetes.proof;

import io.lockwatch.events.PodName;

/**
 * One container of one pod. A pod that is made again keeps its name, but gets another UID.
 *
 * @param node empty if the pod has not been scheduled
 * @param gracePeriod how many milliseconds its kubelet waits before it kills the container
 */
public record PodContainer(PodName pod, String uid, String name, String node, long gracePeriod) {
    boolean isSame(PodContainer other) {
        return uid.equals(other.uid) && pod.equals(other.pod) && name.equals(other.name);
    }

    /** Whether one may be a restart of the other, in place or in a pod that a StatefulSet has made again. */
    boolean hasNameOf(PodContainer other) {
        return pod.equals(other.pod) && name.equals(other.name);
    }
}
