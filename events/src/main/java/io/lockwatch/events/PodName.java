package io.lockwatch.events;

/** A Kubernetes pod. */
public record PodName(String namespace, String name) {
    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
