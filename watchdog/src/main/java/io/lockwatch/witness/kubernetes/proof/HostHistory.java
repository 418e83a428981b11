package io.lockwatch.witness.kubernetes.proof;

import io.lockwatch.core.locks.HostNames;
import io.lockwatch.witness.kubernetes.proof.Run.Ended;
import io.lockwatch.witness.kubernetes.proof.Run.Ongoing;
import io.lockwatch.witness.kubernetes.proof.Run.Unproven;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What runs, has run and has locked behind each host name. Names are {@link HostNames#key}s. */
final class HostHistory {
    /** An exit on a host with no lock is stored this long, in case its lock has yet to be read. */
    private static final long RECENT = Duration.ofMinutes(10).toMillis();

    private final Map<String, Set<PodHistory>> present = new HashMap<>();
    private final PastRuns past = new PastRuns(present::containsKey);
    private final LockingHosts lockers = new LockingHosts();

    LockingHosts lockers() {
        return lockers;
    }

    /** Takes a pod that is new, or has changed. */
    void update(PodHistory pod) {
        for (String host : pod.hostNames()) {
            present.computeIfAbsent(host, key -> new LinkedHashSet<>()).add(pod);
            past.revise(host, runs -> RunMerger.resolve(runs, pod.runs()));
            forgetExplainedStrays(host);
        }
    }

    /** A deletion stops no process on a node that is cut off. */
    void remove(PodHistory pod, long now) {
        for (String host : pod.hostNames()) {
            present.computeIfPresent(host, (key, pods) -> pods.remove(pod) && pods.isEmpty() ? null : pods);
            remember(host, pod.runs(), Doubt.forceDeleted(now), now);
        }
    }

    void restore(HostRecord record, long now) {
        remember(record.host(), record.runs(), Doubt.podGone(now), now);
        record.strays().forEach(stray -> lockers.noteStray(record.host(), stray));
        forgetExplainedStrays(record.host());
    }

    /** Leaves out the hosts whose past no lock can need. */
    List<HostRecord> records(Predicate<String> hasLock, long now) {
        return Stream.of(present.keySet(), past.hosts(), lockers.names())
                .flatMap(Set::stream)
                .distinct()
                .map(host -> new HostRecord(host, runsOn(host), lockers.strays(host)))
                .filter(record -> !record.strays().isEmpty()
                        || record.runs().stream()
                                .anyMatch(run -> hasLock.test(record.host()) || mayMatter(record.host(), run, now)))
                .toList();
    }

    /** Every run that could have sent a heartbeat under that name. */
    List<Run> candidatesFor(String host) {
        List<Run> runs = runsOn(host);
        // A node may call itself by a full name that Kubernetes does not know. Its pods can prove no death anyway.
        present.getOrDefault(HostNames.firstLabel(host), Set.of()).stream()
                .filter(pod -> pod.latest().onHostNetwork())
                .forEach(pod -> runs.addAll(pod.runs()));
        return runs;
    }

    /** Whether a watched container could have sent it. */
    boolean explains(String host, long heartbeat) {
        return candidatesFor(host).stream().anyMatch(run -> ProofOfDeath.spans(run, heartbeat));
    }

    /** Ends the doubts about deleted pods that their nodes have killed by now, and returns the hosts concerned. */
    Set<String> reap(Nodes nodes, long now) {
        Set<String> changed = new HashSet<>();
        for (String host : List.copyOf(past.hostsInDoubt())) {
            UnaryOperator<Run> reaper = run -> run instanceof Unproven doubt
                            && doubt.isOpen()
                            && !isPresent(host, run)
                            && nodes.hasReaped(doubt, now)
                    ? doubt.asReaped()
                    : run;
            if (past.revise(host, runs -> runs.stream().map(reaper).toList())) {
                changed.add(host);
            }
        }
        return changed;
    }

    private void remember(String host, List<Run> runs, Doubt doubtIfRunning, long now) {
        Stream<Run> remains = runs.stream()
                .map(run -> run instanceof Ongoing ? Unproven.of(run, Unproven.OPEN, doubtIfRunning) : run)
                .map(run -> run instanceof Unproven doubt ? doubt.goneSince(now) : run);
        List<Run> all = RunMerger.distinct(Stream.concat(past.on(host).stream(), remains));
        past.renew(host, RunMerger.resolve(all, presentRuns(host).toList()), now);
    }

    private List<Run> runsOn(String host) {
        List<Run> remembered = past.on(host);
        return remembered.isEmpty()
                ? presentRuns(host).collect(Collectors.toCollection(ArrayList::new))
                : RunMerger.distinct(Stream.concat(remembered.stream(), presentRuns(host)));
    }

    private Stream<Run> presentRuns(String host) {
        return present.getOrDefault(host, Set.of()).stream().flatMap(pod -> pod.runs().stream());
    }

    private boolean isPresent(String host, Run run) {
        return present.getOrDefault(host, Set.of()).stream()
                .anyMatch(pod -> pod.latest().uid().equals(run.container().uid()));
    }

    private boolean mayMatter(String host, Run run, long now) {
        if (run instanceof Unproven doubt) {
            Long goneAt = doubt.goneAt();
            return doubt.isOpen() && (present.containsKey(host) || goneAt == null || now - goneAt <= PastRuns.KEPT_FOR);
        }
        return !(run instanceof Ended ended) || now - ended.seenAt() <= RECENT;
    }

    /** A writer can lock before its kubelet has reported that it runs. */
    private void forgetExplainedStrays(String host) {
        lockers.forgetStrays(host, stray -> explains(host, stray));
    }
}
