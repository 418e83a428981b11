package io.lockwatch.witness.kubernetes.proof;

import io.lockwatch.core.locks.HostNames;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.DoubtScope;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.core.witness.Heartbeat;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.core.witness.Workload;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Signature;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The Kubernetes witness: the watched pods of all clusters, and what has become of earlier pods. */
public final class PodIndex implements Witness {
    private static final int DEPARTED_LABELS = 20_000;

    /** The pod that sent an older heartbeat may have been forgotten since. */
    private static final long FRESH_HEARTBEAT = 30_000;

    private final Ticker ticker;
    private final boolean seesAllWriterPods;
    private final List<ClusterView> clusters = new CopyOnWriteArrayList<>();
    private final Map<PodName, PodHistory> present = new HashMap<>();
    private final Map<PodName, PodLabels> labelsOfDeparted = new LinkedHashMap<>();
    private final HostHistory hosts = new HostHistory();
    private final List<Consumer<Set<String>>> listeners = new ArrayList<>();
    private volatile ToLongFunction<Duration> refresher = patience -> 0;
    private volatile boolean hasSeveralWatches;
    private long changes;

    public PodIndex(Ticker ticker, boolean seesAllWriterPods) {
        this.ticker = ticker;
        this.seesAllWriterPods = seesAllWriterPods;
    }

    /** The name is empty for the one cluster of a configuration that names none. The context is what kubectl calls it. */
    public ClusterView addCluster(String name, String context, Function<String, Optional<String>> namespaceOwner) {
        ClusterView cluster = new ClusterView(this, ticker, name, context, namespaceOwner);
        clusters.add(cluster);
        return cluster;
    }

    @Override
    public synchronized void onChange(Consumer<Set<String>> listener) {
        listeners.add(listener);
    }

    /** Names who answers {@link #refresh}. An index that has only just been filled needs nobody. */
    public void refreshBy(ToLongFunction<Duration> newRefresher, int podWatches) {
        refresher = newRefresher;
        hasSeveralWatches = podWatches > 1;
    }

    synchronized void observe(PodSighting pod) {
        PodHistory known = present.get(pod.name());
        if (known != null && known.latest().equals(pod)) {
            return;
        }
        if (known != null && !known.latest().uid().equals(pod.uid())) {
            remove(pod.name());
        }
        long lockedUntil = isUnseen(pod.name())
                ? 0
                : pod.hostNames().stream()
                        .mapToLong(hosts.lockers()::lastHeartbeat)
                        .max()
                        .orElse(0);
        PodHistory history = present.computeIfAbsent(pod.name(), name -> new PodHistory(pod));
        history.observe(pod, ticker.millis(), lockedUntil);
        hosts.update(history);
        changed(history.hostNames());
    }

    synchronized void remove(PodName name) {
        PodHistory history = present.remove(name);
        if (history != null) {
            labelsOfDeparted.remove(name);
            labelsOfDeparted.put(name, history.latest().labels());
            if (labelsOfDeparted.size() > DEPARTED_LABELS) {
                labelsOfDeparted.remove(labelsOfDeparted.keySet().iterator().next());
            }
            hosts.remove(history, ticker.millis());
            changed(history.hostNames());
        }
    }

    synchronized void retainOnly(Predicate<PodName> exists) {
        present.keySet().stream().filter(exists.negate()).toList().forEach(this::remove);
    }

    synchronized void reap(Predicate<Run.Unproven> isReaped) {
        Set<String> reaped = hosts.reap(isReaped);
        if (!reaped.isEmpty()) {
            changed(reaped);
        }
    }

    synchronized void noteReboot(String cluster, String node, long oldBootUntil) {
        changed(hosts.noteReboot(cluster, node, oldBootUntil, ticker.millis()));
    }

    /** Wakes the listeners, though no host has new evidence. */
    synchronized void announceSight() {
        announce(Set.of());
    }

    synchronized void announceAll() {
        announce(hosts.names());
    }

    synchronized void announcePods(Predicate<PodSighting> concerned) {
        announce(present.values().stream()
                .filter(pod -> concerned.test(pod.latest()))
                .flatMap(pod -> pod.hostNames().stream())
                .collect(Collectors.toSet()));
    }

    /** Grows whenever {@link #records} has news. */
    public synchronized long changes() {
        return changes;
    }

    /** What the next process needs to know, given which hosts have a lock or a transaction now. */
    public synchronized List<HostRecord> records(Predicate<String> hasLock) {
        return hosts.records(hasLock, ticker.millis());
    }

    /** Adds what an earlier process or another replica has seen. */
    public synchronized void restore(HostRecord record) {
        List<Run> before = hosts.candidatesFor(record.host());
        if (hosts.restore(record, ticker.millis())) {
            changed(Set.of(record.host()));
        } else if (!record.strays().isEmpty() || !before.equals(hosts.candidatesFor(record.host()))) {
            announce(Set.of(record.host()));
        }
    }

    @Override
    public synchronized void hear(Heartbeat heartbeat, DatabaseClock clock) {
        String host = HostNames.key(heartbeat.host());
        boolean isNews = hosts.lockers().noteHeartbeat(host, heartbeat.latestAt());
        boolean watched = heartbeat.at() > clock.now() - FRESH_HEARTBEAT
                && clusters.stream()
                        .allMatch(cluster -> !cluster.isBlind() && heartbeat.at() > clock.at(cluster.completeSince()));
        if (watched && !hosts.explains(host, heartbeat.at(), clock)) {
            isNews |= hosts.lockers().noteStray(host, heartbeat.at());
        }
        changes += isNews ? 1 : 0;
    }

    @Override
    public synchronized Evidence evidence(Heartbeat heartbeat, DatabaseClock clock) {
        String host = HostNames.key(heartbeat.host());
        if (host.isEmpty()) {
            return new Evidence.None(null, "the row names no host");
        }
        List<Run> runs = hosts.candidatesFor(host);
        runs.replaceAll(run -> onTheDatabasesClock(hosts.closed().asFarAsKnown(onItsNode(run), clock), clock));
        Namesakes namesakes = new Namesakes(
                host,
                hosts.lockers().isShared(host, heartbeat.at()),
                seesAllWriterPods,
                clusters.stream()
                        .filter(ClusterView::isBlind)
                        .map(ClusterView::name)
                        .toList(),
                hosts.startingBy(host, heartbeat.latestAt()));
        Evidence evidence = new ProofOfDeath(heartbeat, clock, this::workloadOf).weigh(runs, namesakes);
        // Until its cluster's first listing, every pod that an earlier process stored seems to be gone.
        return evidence instanceof Evidence.Suspicion
                        && evidence.workload() instanceof PodWorkload suspect
                        && !clustersOf(suspect.pod()).stream().allMatch(ClusterView::wasComplete)
                ? new Evidence.None(suspect, "the pods have not been listed yet")
                : evidence;
    }

    @Override
    public Optional<String> blindness() {
        return clusters.stream()
                .flatMap(cluster -> cluster.blindness().stream())
                .reduce((a, b) -> a + " " + b);
    }

    @Override
    public boolean isBlindTo(String host, Optional<Signature> signature) {
        if (clusters.stream().noneMatch(ClusterView::isBlind)) {
            return false;
        }
        List<Run> own = runsOfHoldersPod(host, signature);
        return own.isEmpty()
                || own.stream().anyMatch(run -> isUnseen(run.container().pod()));
    }

    @Override
    public boolean isWhollyBlind() {
        return clusters.stream().allMatch(ClusterView::isBlind);
    }

    @Override
    public synchronized Set<String> hostsInDoubt(DoubtScope scope) {
        return new Forgetting(scope, hosts, this::onItsNode).hosts();
    }

    @Override
    public synchronized void forget(DoubtScope scope) {
        changed(new Forgetting(scope, hosts, this::onItsNode).carryOut());
    }

    @Override
    public long refresh(Duration patience) {
        return refresher.applyAsLong(patience);
    }

    /** One watch shows all pods in order, so there an exit cannot overtake a namesake's start. */
    @Override
    public boolean mayMissNamesake(String host, Optional<Signature> signature) {
        return hasSeveralWatches && runsOfHoldersPod(host, signature).isEmpty();
    }

    /** A holder that is known by its pod's UID or by a made-up name can be in no other pod. For any other holder this is empty. */
    private synchronized List<Run> runsOfHoldersPod(String host, Optional<Signature> signature) {
        String key = HostNames.key(host);
        Predicate<Run> isOfHoldersPod = signature
                .filter(signed -> signed.podUid() != null)
                .<Predicate<Run>>map(signed -> new SignedRuns(signed)::isOfSignersPod)
                .orElse(run -> run.container().aloneHas(key));
        return hosts.candidatesFor(key).stream().filter(isOfHoldersPod).toList();
    }

    private Optional<ClusterView> clusterOf(PodName pod) {
        return clusters.stream().filter(cluster -> cluster.has(pod)).findFirst();
    }

    /** A stored pod of a cluster that has since been renamed may be in any. */
    private List<ClusterView> clustersOf(PodName pod) {
        return clusterOf(pod).map(List::of).orElse(clusters);
    }

    private boolean isUnseen(PodName pod) {
        return clustersOf(pod).stream().anyMatch(ClusterView::isBlind);
    }

    private Run onItsNode(Run run) {
        return clusterOf(run.container().pod())
                .map(cluster -> cluster.nodes().asFarAsKnown(run))
                .orElse(run);
    }

    private Run onTheDatabasesClock(Run run, DatabaseClock clock) {
        return clusterOf(run.container().pod())
                .map(cluster -> cluster.nodes().onTheDatabasesClock(run, clock))
                .orElse(run);
    }

    private Workload workloadOf(PodContainer container) {
        PodName pod = container.pod();
        PodHistory history = present.get(pod);
        PodLabels labels =
                history != null ? history.latest().labels() : labelsOfDeparted.getOrDefault(pod, PodLabels.NONE);
        return new PodWorkload(
                pod,
                container.name(),
                labels,
                namespace -> clusterOf(pod).flatMap(cluster -> cluster.ownerOf(namespace)));
    }

    private void changed(Set<String> hostKeys) {
        changes++;
        announce(hostKeys);
    }

    private void announce(Set<String> hostKeys) {
        listeners.forEach(listener -> listener.accept(hostKeys));
    }
}
