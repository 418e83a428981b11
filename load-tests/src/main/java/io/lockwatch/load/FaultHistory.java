package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a fault run did and what its writers were told, to be checked against the tables and the journal afterwards. */
final class FaultHistory {
    private record Commit(String table, String label) {}

    private final Map<String, Object> faults = new TreeMap<>();
    private final Map<String, String> deadLocksByHost = new HashMap<>();
    private final List<Commit> acknowledged = new ArrayList<>();
    private final Map<Fault, List<Duration>> releaseTimes = new EnumMap<>(Fault.class);
    private int rounds;
    private int failedCommits;

    void count(Fault fault, boolean kill) {
        rounds++;
        Stream.of(fault.name(), kill ? "WRITER_KILLED" : "WRITER_PAUSED")
                .forEach(name -> faults.merge(name, 1, (sum, one) -> (int) sum + 1));
    }

    int faults() {
        return 2 * rounds;
    }

    void died(String host, String lock) {
        deadLocksByHost.put(host, lock);
    }

    void timed(Fault fault, Duration untilReleased) {
        releaseTimes.computeIfAbsent(fault, unused -> new ArrayList<>()).add(untilReleased);
    }

    void committed(String table, String label, String answer) {
        if (answer.equals("committed")) {
            acknowledged.add(new Commit(table, label));
        } else {
            failedCommits++;
        }
    }

    void check(List<RunningLockwatch> replicas, IcebergWriter reader, Duration length, Report report) {
        Await.until(
                "both replicas have the same history",
                () -> replicas.get(0).events().equals(replicas.get(1).events()));
        List<Event> events = replicas.get(0).events();
        List<Lock> released = events.stream()
                .filter(event -> event.is(EventType.RELEASE_DONE))
                .map(event -> requireNonNull(event.data().lock()))
                .toList();
        Set<String> settled = events.stream()
                .map(event -> event.data().intent())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        Map<String, Long> wrong = Map.of(
                "liveHoldersReleased",
                        released.stream()
                                .filter(lock -> lock.state() == LockState.ACQUIRED
                                        && !deadLocksByHost.containsKey(
                                                lock.holder().host()))
                                .count(),
                "acknowledgedCommitsLost",
                        acknowledged.stream()
                                .filter(commit ->
                                        !reader.commitsOf(commit.table()).contains(commit.label()))
                                .count(),
                "releasesNotJournaled",
                        deadLocksByHost.values().stream()
                                .filter(id -> released.stream()
                                        .noneMatch(lock -> lock.id().equals(id)))
                                .count(),
                "releasedTwice",
                        released.size()
                                - released.stream().map(Lock::id).distinct().count(),
                "intentsWithoutOutcome",
                        events.stream()
                                .filter(event -> event.is(EventType.RELEASE_INTENDED) && !settled.contains(event.id()))
                                .count());
        wrong.forEach((what, count) -> report.check(count == 0, what + " is 0"));
        report.add("faults", faults);
        report.add(
                "run",
                Map.of(
                        "seconds",
                        length.toSeconds(),
                        "faults",
                        faults(),
                        "deadHoldersReleased",
                        deadLocksByHost.size(),
                        "commitsAcknowledged",
                        acknowledged.size(),
                        "commitsThatFailedLoudly",
                        failedCommits,
                        "events",
                        events.size()));
        report.add("wrong", Map.copyOf(wrong));
        releaseTimes.forEach((fault, times) -> report.add(
                "from the death and " + fault + " until the lock is gone, ms",
                Sample.ofMillis(times).summary()));
    }
}
