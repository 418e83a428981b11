package io.lockwatch.kubernetes;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.events.PodName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's cache that feeds the index and keeps only stubs. Event handlers would run later, on another thread: the
 * informer could count as synced while the index still lacked a running pod.
 */
final class IndexingStore implements ItemStore<Pod> {
    private final PodIndex index;
    private final Map<String, Pod> stubs = new ConcurrentHashMap<>();
    private boolean retired;

    IndexingStore(PodIndex index) {
        this.index = index;
    }

    /** From now on, a late event of this informer cannot overwrite what its successor has seen. */
    synchronized void retire() {
        retired = true;
    }

    boolean has(PodName pod) {
        return stubs.containsKey(Cache.namespaceKeyFunc(pod.namespace(), pod.name()));
    }

    @Override
    public String getKey(Pod pod) {
        return Cache.metaNamespaceKeyFunc(pod);
    }

    @Override
    public synchronized @Nullable Pod put(String key, Pod pod) {
        if (!retired) {
            index.observe(PodSightings.of(pod));
        }
        ObjectMeta meta = pod.getMetadata();
        return stubs.put(
                key,
                new PodBuilder()
                        .withNewMetadata()
                        .withNamespace(meta.getNamespace())
                        .withName(meta.getName())
                        .withUid(meta.getUid())
                        .withResourceVersion(meta.getResourceVersion())
                        .endMetadata()
                        .build());
    }

    @Override
    public synchronized @Nullable Pod remove(String key) {
        Pod stub = stubs.remove(key);
        if (stub != null && !retired) {
            index.remove(PodSightings.nameOf(stub));
        }
        return stub;
    }

    @Override
    public Stream<String> keySet() {
        return stubs.keySet().stream();
    }

    @Override
    public Stream<Pod> values() {
        return stubs.values().stream();
    }

    @Override
    public int size() {
        return stubs.size();
    }

    @Override
    public @Nullable Pod get(String key) {
        return stubs.get(key);
    }

    @Override
    public boolean isFullState() {
        return false;
    }
}
