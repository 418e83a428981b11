package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.RedisServer;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two replicas, and what can happen to the one that leads. */
class FailoverIT {
    private final Tables tables = new Tables();
    private final String name = Stack.unique("failover");

    /** The lease outlasts the test, so only a hand-over can move it. */
    @Test
    void sigtermHandsOverAndANewReplicaInheritsHistoryIncidentsAndBudget() {
        try (StandIn pager = StandIn.pagerDuty()) {
            String yaml = yaml("1h").replace("policy: {", "policy: {unproven-per-minute: 2, ")
                    + "alerts: {receivers: {oncall: {pagerduty: {routing-key: %s, url: '%s'}}}}\n"
                            .formatted("k".repeat(32), pager.url());
            try (RunningLockwatch first = Stack.run(yaml)) {
                tables.insert(Row.lock(1, minutesAgo(10)));
                String key =
                        pager.awaitAccepted(1).get(0).json().path("dedup_key").asText();
                try (RunningLockwatch second = Stack.run(yaml)) {
                    tables.insert(
                            Row.lock(2, minutesAgo(60)).on("a", "b"),
                            Row.lock(3, minutesAgo(60)).on("a", "c"));
                    first.awaitEvent(EventType.ZOMBIE_CLEARED, "3");
                    first.awaitEvent(EventType.ZOMBIE_CLEARED, "2");
                    List<Event> history = first.events();

                    second.process().signal("STOP");
                    first.process().signal("TERM");
                    first.process().awaitExit();
                    tables.sql("DELETE FROM HIVE_LOCKS");
                    tables.insert(Row.lock(4, minutesAgo(60)).on("a", "d"));
                    second.process().signal("CONT");

                    assertThat(second.awaitEvent(EventType.RELEASE_WITHHELD, "4")
                                    .data()
                                    .lock()
                                    .withheld())
                            .isEqualTo(Withheld.BUDGET);
                    Await.until(
                            "the incident is resolved",
                            () -> pager.accepted().stream()
                                    .map(StandIn.Post::json)
                                    .anyMatch(page ->
                                            page.path("dedup_key").asText().equals(key)
                                                    && page.path("event_action")
                                                            .asText()
                                                            .equals("resolve")));
                    assertThat(second.events())
                            .startsWith(history.toArray(Event[]::new))
                            .doesNotHaveDuplicates();
                }
            }
        }
    }

    @Test
    void leaderThatIsFrozenFullOrStuckLosesTheLeaseAndNothingIsReleasedTwice() throws IOException {
        try (RunningLockwatch first = Stack.run(yaml("2s"));
                RunningLockwatch second = Stack.run(yaml("2s"))) {
            List<RunningLockwatch> both = List.of(first, second);
            RunningLockwatch frozen = leaderOf(both);
            tables.insert(Row.lock(9, minutesAgo(0)).on("live", "t"));
            frozen.process().signal("STOP");
            releases(1);
            frozen.process().signal("CONT");

            RunningLockwatch full = leaderOf(both);
            full.limitFileSize("1");
            releases(2);
            assertThat(full.source().path("problems").toString()).contains("journal");
            full.limitFileSize("unlimited");
            full.restart();

            RunningLockwatch stuck = leaderOf(both);
            RunningLockwatch other = stuck == first ? second : first;
            stuck.awaitEvent(EventType.ZOMBIE_CLEARED, "2");
            other.awaitEvent(EventType.ZOMBIE_CLEARED, "2");
            Path pipe = hangJournal(stuck);
            try {
                releases(3);
            } finally {
                Files.delete(pipe);
            }

            other.awaitEvent(EventType.RELEASE_DONE, "1");
            other.awaitEvent(EventType.RELEASE_DONE, "3");
            assertThat(other.events())
                    .filteredOn(event -> event.is(EventType.RELEASE_DONE))
                    .extracting(event -> event.data().lock().id())
                    .containsExactly("1", "2", "3");
            assertThat(tables.ids()).containsExactly(9L);
        }
    }

    @Test
    void metastoresSpreadAndAWipedRedisForgetsNoPause() {
        try (RedisServer redis = new RedisServer(LAB.workspace())) {
            String yaml = Stack.ENFORCE
                    + "redis: {url: '%s'}\nmetastores:\n".formatted(redis.url())
                    + Stream.of("a", "b", "c")
                            .map(source -> new Tables().entry(source, "capture: poll"))
                            .collect(Collectors.joining())
                    + tables.entry("d", "capture: poll");
            try (RunningLockwatch first = Stack.run(yaml);
                    RunningLockwatch second = Stack.run(yaml)) {
                Await.until("each leads two", () -> leases(first) == 2 && leases(second) == 2);
                second.post("/api/v1/pause", Map.of());

                redis.restart();
                Await.until(
                        "the pause is back in Redis",
                        () -> redis.send("GET lockwatch:pause").contains(":true"));
                tables.insert(Row.lock(1, minutesAgo(60)));
                first.awaitLock("the pause", lock -> lock.withheld() == Withheld.PAUSED);
                Await.until("all four are led again", () -> leases(first) + leases(second) == 4);
                assertThat(tables.ids()).containsExactly(1L);

                first.post("/api/v1/resume", Map.of());
                tables.awaitGone(1);
            }
        }
    }

    private String yaml(String lease) {
        return Stack.ENFORCE
                + "kafka: {bootstrap: '%s', topic-prefix: %s}\nredis: {url: '%s', lease: %s}\nmetastores:\n"
                        .formatted(LAB.kafka().bootstrap(), name, LAB.redis().url(), lease)
                + tables.entry(name, "capture: poll", "poll-interval: 200ms");
    }

    private void releases(long id) {
        tables.insert(Row.lock(id, minutesAgo(60)));
        tables.awaitGone(id);
    }

    private static RunningLockwatch leaderOf(List<RunningLockwatch> replicas) {
        return Await.value(
                "exactly one leads",
                () -> Optional.of(replicas.stream()
                                .filter(replica -> leases(replica) == 1)
                                .toList())
                        .filter(leaders -> leaders.size() == 1)
                        .map(leaders -> leaders.get(0)));
    }

    private static long leases(RunningLockwatch replica) {
        return replica.get("/api/v1/status")
                .path("sources")
                .valueStream()
                .filter(source -> source.path("leader").asBoolean())
                .count();
    }

    /** As a network disk that stops answering: the next write opens a pipe that nobody feeds. */
    private static Path hangJournal(RunningLockwatch replica) throws IOException {
        try (Stream<Path> files = Files.list(replica.stateDir().resolve("journal"))) {
            Path newest = files.max(Comparator.naturalOrder()).orElseThrow();
            Files.delete(newest);
            LAB.workspace()
                    .start("mkfifo", new ProcessBuilder("mkfifo", newest.toString()))
                    .awaitExit();
            return newest;
        }
    }
}
