package io.lockwatch.witness.kubernetes;

import io.lockwatch.core.time.Ticker;
import io.lockwatch.plugin.support.Worker;
import io.lockwatch.witness.kubernetes.proof.ClusterView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Keeps one cluster's view up to date with the pods and the nodes, and marked as blind whenever it may have missed a pod. */
public final class PodWatch {

    private final Cluster cluster;
    private final ClusterView view;
    private final Ticker ticker;
    private final Map<String, ResourceWatch> podWatches = new LinkedHashMap<>();
    private final Map<String, String> problems = new LinkedHashMap<>();
    private final ResourceWatch nodeWatch;
    private final List<CompletableFuture<Boolean>> firstChecks = new ArrayList<>();
    private final AtomicLong answeredAsOf = new AtomicLong(Long.MIN_VALUE);
    private boolean nodesForbidden;

    public PodWatch(Cluster cluster, ClusterView view, Ticker ticker) {
        this.cluster = cluster;
        this.view = view;
        this.ticker = ticker;
        for (Feed.OfPods feed : cluster.podFeeds(view)) {
            String scope = feed.path();
            problems.put(scope, "The pods have not been listed yet.");
            podWatches.put(
                    scope,
                    new ResourceWatch(
                            cluster.reflector(feed),
                            Duration.ofSeconds(1),
                            notingFirst(error -> podsChecked(scope, error))));
        }
        nodeWatch =
                new ResourceWatch(cluster.nodeReflector(view), Duration.ofSeconds(30), notingFirst(this::nodesChecked));
    }

    /** Completes once the view is complete or says why not. */
    CompletableFuture<Void> firstListing() {
        return CompletableFuture.allOf(firstChecks.toArray(CompletableFuture<?>[]::new));
    }

    public List<Worker> workers() {
        String prefix =
                cluster.settings().name().isEmpty() ? "" : cluster.settings().name() + "/";
        List<Worker> workers = new ArrayList<>();
        podWatches.forEach((scope, watch) -> workers.add(new Worker(prefix + scope, watch, List.of())));
        workers.add(new Worker(prefix + "nodes", nodeWatch, List.of()));
        return workers;
    }

    /** One for each namespace that is named, or one for all. */
    int podWatchCount() {
        return podWatches.size();
    }

    /** Asks all clusters side by side. One that is known to be blind is left out: the gate withholds what needs it. */
    static long refreshAll(List<PodWatch> watches, Duration patience) {
        List<PodWatch> seeing =
                watches.stream().filter(watch -> !watch.view.isBlind()).toList();
        CompletableFuture<?> answered =
                CompletableFuture.allOf(seeing.stream().map(PodWatch::ask).toArray(CompletableFuture<?>[]::new));
        if (!patience.isZero()) {
            answered.completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return seeing.stream().mapToLong(PodWatch::ageOfAnswer).max().orElse(Ticker.NEVER);
    }

    private Consumer<Optional<Exception>> notingFirst(Consumer<Optional<Exception>> listener) {
        CompletableFuture<Boolean> first = new CompletableFuture<>();
        firstChecks.add(first);
        return listener.andThen(error -> first.complete(true));
    }

    private CompletableFuture<?> ask() {
        long askedAt = ticker.millis();
        return podWatches.values().stream()
                .map(ResourceWatch::refresh)
                .reduce(
                        CompletableFuture.completedFuture(true),
                        (one, other) -> one.thenCombine(other, Boolean::logicalAnd))
                .thenAccept(current -> answeredAsOf.accumulateAndGet(current ? askedAt : Long.MIN_VALUE, Math::max));
    }

    private long ageOfAnswer() {
        long asOf = answeredAsOf.get();
        return asOf == Long.MIN_VALUE ? Ticker.NEVER : ticker.millis() - asOf;
    }

    private synchronized void podsChecked(String scope, Optional<Exception> error) {
        if (error.filter(Cluster::isRefusal).isPresent()) {
            cluster.logInAgain();
        }
        problems.compute(scope, (key, known) -> error.map(cluster::explain).orElse(null));
        problems.values().stream().findFirst().ifPresentOrElse(view::markBlind, view::markComplete);
    }

    /** Nodes are optional, so without them nothing is blind. */
    private void nodesChecked(Optional<Exception> error) {
        view.setNodesComplete(error.isEmpty());
        view.reap();
        boolean forbidden = error.filter(Cluster::isRefusal).isPresent();
        if (forbidden && !nodesForbidden) {
            LoggerFactory.getLogger(PodWatch.class).warn(cluster.settings().labelled(Cluster.NODES_FORBIDDEN));
        }
        nodesForbidden = forbidden;
    }
}
