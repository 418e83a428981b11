package io.lockwatch.core.pods;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The watched pods and their recent exits, by host name. It is blind until it is told that it is complete. */
public final class PodIndex implements Pods {
    private static final int DEPARTED_LABELS = 20_000;

    private final Ticker ticker;
    private final Map<PodName, PodLabels> labelsOfDeparted = new LinkedHashMap<>();
    private final Map<PodName, PodHistory> present = new HashMap<>();
    private final Map<String, Set<PodHistory>> presentByHost = new HashMap<>();
    private final DepartedPods departed = new DepartedPods(presentByHost::containsKey);
    private final List<Consumer<Set<String>>> listeners = new ArrayList<>();
    private volatile Optional<String> blindness = Optional.of("The pods have not been listed yet.");

    public PodIndex(Ticker ticker) {
        this.ticker = ticker;
    }

    /** The listener hears which host names may have new evidence. It must not block. */
    public synchronized void onChange(Consumer<Set<String>> listener) {
        listeners.add(listener);
    }

    public synchronized void observe(PodSighting pod) {
        PodHistory known = present.get(pod.name());
        if (known != null && known.latest().equals(pod)) {
            return;
        }
        if (known != null && !known.latest().uid().equals(pod.uid())) {
            remove(pod.name());
        }
        PodHistory history = present.computeIfAbsent(pod.name(), name -> new PodHistory(pod));
        unlist(history);
        history.observe(pod, ticker.millis());
        pod.hostNames()
                .forEach(host -> presentByHost
                        .computeIfAbsent(host, key -> new LinkedHashSet<>())
                        .add(history));
        announce(pod.hostNames());
    }

    public synchronized void remove(PodName name) {
        PodHistory history = present.remove(name);
        if (history != null) {
            unlist(history);
            labelsOfDeparted.remove(name);
            labelsOfDeparted.put(name, history.latest().labels());
            if (labelsOfDeparted.size() > DEPARTED_LABELS) {
                labelsOfDeparted.remove(labelsOfDeparted.keySet().iterator().next());
            }
            history.latest().hostNames().forEach(host -> departed.add(host, history.remains(), ticker.millis()));
            announce(history.latest().hostNames());
        }
    }

    /** Removes the pods that were deleted while nobody looked. */
    public synchronized void retainOnly(Predicate<PodName> exists) {
        present.keySet().stream().filter(exists.negate()).toList().forEach(this::remove);
    }

    public synchronized void markComplete() {
        blindness = Optional.empty();
        announce(Set.of());
    }

    public synchronized void markBlind(String reason) {
        blindness = Optional.of(reason);
        announce(Set.of());
    }

    @Override
    public synchronized PodLabels labelsOf(PodName pod) {
        PodHistory history = present.get(pod);
        return history != null ? history.latest().labels() : labelsOfDeparted.getOrDefault(pod, PodLabels.NONE);
    }

    @Override
    public Optional<String> blindness() {
        return blindness;
    }

    @Override
    public synchronized Evidence evidence(String host, long heartbeat, DatabaseClock clock) {
        String key = HostNames.key(host);
        if (key.isEmpty()) {
            return new Evidence.Unknown(null, "the row names no host");
        }
        List<Run> runs = new ArrayList<>();
        presentByHost.getOrDefault(key, Set.of()).forEach(pod -> runs.addAll(pod.runs()));
        // A node may call itself by a full name that Kubernetes does not know. Its pods can prove no death anyway.
        for (PodHistory pod : presentByHost.getOrDefault(HostNames.firstLabel(key), Set.of())) {
            if (pod.latest().onHostNetwork()) {
                runs.addAll(pod.runs());
            }
        }
        runs.addAll(departed.runsOn(key));
        return new ProofOfDeath(heartbeat, clock).weigh(runs);
    }

    private void unlist(PodHistory history) {
        for (String host : history.latest().hostNames()) {
            Set<PodHistory> pods = presentByHost.get(host);
            if (pods != null && pods.remove(history) && pods.isEmpty()) {
                presentByHost.remove(host);
            }
        }
    }

    private void announce(Set<String> hosts) {
        listeners.forEach(listener -> listener.accept(hosts));
    }
}
