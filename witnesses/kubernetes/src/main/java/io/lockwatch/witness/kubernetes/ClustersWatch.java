package io.lockwatch.witness.kubernetes;

import io.lockwatch.core.witness.Witness;
import io.lockwatch.plugin.ConfiguredWitness;
import io.lockwatch.plugin.redis.RedisConnection;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.plugin.support.Worker;
import io.lockwatch.witness.kubernetes.proof.PodIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps one index of the pods of all clusters up to date. */
final class ClustersWatch implements ConfiguredWitness.Watch {
    private static final Duration HEAD_START = Duration.ofSeconds(5);

    private final KubernetesSettings settings;
    private final Path stateDir;
    private final Optional<RedisConnection> redis;
    private final List<Cluster> clusters;
    private final PodIndex index;
    private final List<PodWatch> watches = new ArrayList<>();

    ClustersWatch(KubernetesSettings settings, Path stateDir, Optional<RedisConnection> redis) {
        this.settings = settings;
        this.stateDir = stateDir;
        this.redis = redis;
        clusters = Cluster.allOf(settings);
        index = new PodIndex(SystemTicker.INSTANCE, settings.seesAllWriterPods());
        for (Cluster cluster : clusters) {
            NamespaceOwners owners = new NamespaceOwners(cluster, SystemTicker.INSTANCE);
            owners.warmUp();
            watches.add(new PodWatch(cluster, cluster.addTo(index, owners::of), SystemTicker.INSTANCE));
        }
        index.refreshBy(
                patience -> PodWatch.refreshAll(watches, patience),
                watches.stream().mapToInt(PodWatch::podWatchCount).sum());
    }

    @Override
    public Witness witness() {
        return index;
    }

    @Override
    public List<Worker> workers(Supplier<Predicate<String>> hostsWithLocks) throws IOException {
        List<Worker> workers = new ArrayList<>();
        watches.forEach(watch -> workers.addAll(watch.workers()));
        workers.add(new Worker(
                "first-listings",
                new FirstListings(watches.stream().map(PodWatch::firstListing).toList(), HEAD_START),
                List.of()));
        workers.add(new Worker(
                "pod-memory",
                new PodMemory(stateDir, index, settings.allClusters(), redis.map(SharedPods::new), hostsWithLocks),
                List.of()));
        return workers;
    }

    @Override
    public void close() {
        clusters.forEach(Cluster::close);
    }
}
