package io.lockwatch.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.threads.Chore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Keeps informers running, and the index marked as blind whenever they may have missed something. */
public final class PodWatch implements Chore {
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final int ROUNDS_PER_PING = 5;
    private static final long SYNC_SECONDS = 60;

    private record Watch(SharedIndexInformer<Pod> informer, IndexingStore store) {}

    private final Cluster cluster;
    private final PodIndex index;
    private final List<Watch> watches = new ArrayList<>();
    private long rounds;
    private boolean wasBroken;

    public PodWatch(Cluster cluster, PodIndex index) {
        this.cluster = cluster;
        this.index = index;
    }

    @Override
    public Duration round() throws InterruptedException {
        try {
            if (watches.isEmpty()) {
                start();
            } else {
                check();
            }
        } catch (KubernetesClientException | ExecutionException | TimeoutException e) {
            goBlind(cluster.explain(e));
        }
        return ROUND;
    }

    @Override
    public void finish() {
        stopInformers();
        cluster.close();
    }

    private void start() throws InterruptedException, ExecutionException, TimeoutException {
        List<CompletableFuture<Void>> syncs = new ArrayList<>();
        cluster.scopes().forEach(scope -> {
            IndexingStore store = new IndexingStore(index);
            SharedIndexInformer<Pod> informer =
                    scope.withLimit(Cluster.PAGE_SIZE).runnableInformer(0).itemStore(store);
            watches.add(new Watch(informer, store));
            syncs.add(informer.start().toCompletableFuture());
        });
        CompletableFuture.allOf(syncs.toArray(CompletableFuture[]::new)).get(SYNC_SECONDS, TimeUnit.SECONDS);
        index.retainOnly(pod -> watches.stream().anyMatch(watch -> watch.store().has(pod)));
        index.markComplete();
        wasBroken = false;
    }

    private void check() {
        boolean broken = !watches.stream().allMatch(watch -> watch.informer().isWatching());
        if (broken || ++rounds % ROUNDS_PER_PING == 0) {
            cluster.ping();
        }
        // The API server ends every watch after some minutes; one that is back within a round has missed nothing.
        if (broken && wasBroken) {
            goBlind("The watch on the pods broke off, and they are being listed again.");
        }
        wasBroken = broken;
    }

    private void goBlind(String reason) {
        index.markBlind(reason);
        stopInformers();
    }

    private void stopInformers() {
        for (Watch watch : watches) {
            watch.store().retire();
            watch.informer().stop();
        }
        watches.clear();
    }
}
