package io.lockwatch.witness.kubernetes.proof;

import io.lockwatch.core.locks.HostNames;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.core.witness.Heartbeat;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.core.witness.Workload;
import io.lockwatch.events.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The Kubernetes witness: the watched pods and nodes, and what has become of earlier pods. It is blind until it is told that it is complete. */
public final class PodIndex implements Witness {
    private static final int DEPARTED_LABELS = 20_000;

    /** The pod that sent an older heartbeat may have been forgotten since. */
    private static final long FRESH_HEARTBEAT = 30_000;

    private final Ticker ticker;
    private final Function<String, Optional<String>> namespaceOwner;
    private final Map<PodName, PodHistory> present = new HashMap<>();
    private final Map<PodName, PodLabels> labelsOfDeparted = new LinkedHashMap<>();
    private final HostHistory hosts = new HostHistory();
    private final Nodes nodes = new Nodes();
    private final List<Consumer<Set<String>>> listeners = new ArrayList<>();
    private volatile Optional<String> blindness = Optional.of("The pods have not been listed yet.");
    private volatile BooleanSupplier refresher = () -> true;
    private boolean wasComplete;
    private long completeSince;
    private long changes;

    public PodIndex(Ticker ticker, Function<String, Optional<String>> namespaceOwner) {
        this.namespaceOwner = namespaceOwner;
        this.ticker = ticker;
    }

    @Override
    public synchronized void onChange(Consumer<Set<String>> listener) {
        listeners.add(listener);
    }

    /** Names who answers {@link #refresh}. An index that has only just been filled needs nobody. */
    public void refreshBy(BooleanSupplier newRefresher) {
        refresher = newRefresher;
    }

    public synchronized void observe(PodSighting pod) {
        PodHistory known = present.get(pod.name());
        if (known != null && known.latest().equals(pod)) {
            return;
        }
        if (known != null && !known.latest().uid().equals(pod.uid())) {
            remove(pod.name());
        }
        long lockedUntil = blindness.isPresent()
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

    public synchronized void remove(PodName name) {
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

    /** Removes the pods that were deleted while nobody looked. */
    public synchronized void retainOnly(Predicate<PodName> exists) {
        present.keySet().stream().filter(exists.negate()).toList().forEach(this::remove);
    }

    public synchronized void markComplete() {
        if (blindness.isPresent()) {
            blindness = Optional.empty();
            wasComplete = true;
            completeSince = ticker.millis();
            announce(Set.of());
        }
    }

    public synchronized void markBlind(String reason) {
        blindness = Optional.of(reason);
        announce(Set.of());
    }

    /** The trouble is a clause such as "is unreachable", and empty for a node that is ready. */
    public synchronized void observeNode(String node, Optional<String> trouble) {
        if (nodes.observe(node, trouble, ticker.millis())) {
            announceNodes(node::equals);
        }
    }

    public synchronized void retainOnlyNodes(Predicate<String> exists) {
        nodes.retainOnly(exists, ticker.millis());
        announceNodes(exists.negate());
    }

    /** Nodes bear on the evidence only while all of them are known. */
    public synchronized void setNodesComplete(boolean complete) {
        if (nodes.setComplete(complete, ticker.millis())) {
            announceNodes(node -> true);
        }
    }

    /** Ends the doubts about deleted pods that their kubelets have had the time to kill. Call it every few seconds. */
    public synchronized void reap() {
        Set<String> reaped = blindness.isPresent() ? Set.of() : hosts.reap(nodes, ticker.millis());
        if (!reaped.isEmpty()) {
            changed(reaped);
        }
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
        hosts.restore(record, ticker.millis());
        if (!record.strays().isEmpty() || !before.equals(hosts.candidatesFor(record.host()))) {
            announce(Set.of(record.host()));
        }
    }

    @Override
    public synchronized void hear(Heartbeat heartbeat, DatabaseClock clock) {
        String host = HostNames.key(heartbeat.host());
        boolean isNews = hosts.lockers().noteHeartbeat(host, heartbeat.latestAt());
        boolean watched = blindness.isEmpty()
                && heartbeat.at() > Math.max(clock.at(completeSince), clock.now() - FRESH_HEARTBEAT);
        if (watched && !hosts.explains(host, heartbeat.at())) {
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
        runs.replaceAll(nodes::asFarAsKnown);
        Evidence evidence = new ProofOfDeath(heartbeat, clock, this::workloadOf)
                .weigh(runs, hosts.lockers().isShared(host, heartbeat.at()));
        // Until the first listing, every pod that an earlier process stored seems to be gone.
        return evidence instanceof Evidence.Suspicion && !wasComplete
                ? new Evidence.None(evidence.workload(), "the pods have not been listed yet")
                : evidence;
    }

    @Override
    public Optional<String> blindness() {
        return blindness;
    }

    @Override
    public boolean refresh() {
        return refresher.getAsBoolean();
    }

    private Workload workloadOf(PodContainer container) {
        PodName pod = container.pod();
        PodHistory history = present.get(pod);
        PodLabels labels =
                history != null ? history.latest().labels() : labelsOfDeparted.getOrDefault(pod, PodLabels.NONE);
        return new PodWorkload(pod, container.name(), labels, namespaceOwner);
    }

    private void announceNodes(Predicate<String> concerned) {
        announce(present.values().stream()
                .filter(pod -> concerned.test(pod.latest().node()))
                .flatMap(pod -> pod.hostNames().stream())
                .collect(Collectors.toSet()));
    }

    private void changed(Set<String> hostKeys) {
        changes++;
        announce(hostKeys);
    }

    private void announce(Set<String> hostKeys) {
        listeners.forEach(listener -> listener.accept(hostKeys));
    }
}
