package io.lockwatch.simulation;

import static io.lockwatch.simulation.Agenda.SECOND;

import io.lockwatch.core.board.ReadModel;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.DoubtScope;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.witness.kubernetes.KubernetesSettings;
import io.lockwatch.witness.kubernetes.StoredPods;
import io.lockwatch.witness.kubernetes.proof.ClusterView;
import io.lockwatch.witness.kubernetes.proof.PodIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One service's real index of pods, with what {@code PodWatch} and {@code PodMemory} do around it. */
final class WatchedPods {
    private final World world;
    private final Service service;
    private final Disk disk;
    private final PodIndex index;
    private final Map<Cluster, Watch> watches = new LinkedHashMap<>();
    private final List<KubernetesSettings.Cluster> settings = new ArrayList<>();
    private ReadModel locks;
    private String lastShared = "";
    private long answeredAsOf;
    private long savedChanges;
    private long sharedChanges;

    WatchedPods(World world, Service service, Disk disk, Ticker ticker) {
        this.world = world;
        this.service = service;
        this.disk = disk;
        index = new PodIndex(ticker, world.site.seesAllWriterPods());
        for (Cluster cluster : world.watchedClusters()) {
            ClusterView view = index.addCluster(cluster.name, cluster.name, namespace -> Optional.empty());
            watches.put(cluster, new Watch(world, service, cluster, view));
            settings.add(new KubernetesSettings.Cluster(cluster.name, Optional.empty(), Optional.empty(), List.of()));
        }
        index.refreshBy(this::refresh, watches.size());
    }

    Witness witness() {
        return watches.isEmpty() ? Witness.absent("no pods are watched") : index;
    }

    void start(ReadModel readModel) throws IOException {
        locks = readModel;
        restore(disk.pods);
        watches.values().forEach(Watch::start);
    }

    void silence(Cluster cluster, long millis) {
        if (watches.containsKey(cluster)) {
            watches.get(cluster).silence(millis);
        }
    }

    Runnable forgetting(String node) {
        return () -> {
            world.story.tell("%s is told to forget %s", service.life, node);
            index.forget(new DoubtScope(DoubtScope.Kind.NODE, node, Optional.empty()));
            service.wake();
        };
    }

    /** Merges what another replica has seen, and stores what has changed. */
    void round() {
        try {
            boolean shares = world.redis.answers();
            if (shares && !world.redis.pods.equals(lastShared)) {
                lastShared = world.redis.pods;
                restore(lastShared);
                service.wake();
            }
            long changes = index.changes();
            if (!watches.isEmpty() && (changes != savedChanges || (shares && changes != sharedChanges))) {
                save(changes, shares);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void save(long changes, boolean shares) throws IOException {
        String document = StoredPods.write(index.records(locks.hostsWithLocks()), service.life.startedAt);
        if (shares && changes != sharedChanges) {
            world.redis.pods = document;
            lastShared = document;
            sharedChanges = changes;
        }
        if (!disk.isFull()) {
            disk.pods = document;
            savedChanges = changes;
        }
    }

    private void restore(String document) throws IOException {
        if (!document.isEmpty()) {
            StoredPods.read(document, index, settings, service.life.startedAt);
        }
    }

    /** A short watch takes a second, and one on a dead connection brings no answer. */
    private long refresh(Duration patience) {
        long askedAt = world.now();
        service.life.after(SECOND, () -> {
            if (watches.values().stream().noneMatch(Watch::isSilentUnnoticed) && !index.isWhollyBlind()) {
                answeredAsOf = askedAt;
            }
        });
        service.standStill(Math.min(patience.toMillis(), SECOND + 1));
        return world.now() - answeredAsOf;
    }
}
