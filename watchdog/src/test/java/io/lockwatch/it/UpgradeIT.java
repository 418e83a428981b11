package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.compatibility.Release01;
import io.lockwatch.compatibility.Release01.KafkaRecord;
import io.lockwatch.core.Row;
import io.lockwatch.events.Action;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.RedisServer;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/**
 * Today's service starts on what two replicas of release 0.1 left behind. They had released three locks, two of them
 * without proof, reported a lost commit, and been paused. Incidents were open for locks 3 and 5, transaction 7 and a
 * Redisson lock.
 */
class UpgradeIT {
    /** So that the release's events never expire. */
    private static final String RETENTION = "journal-retention: 36500d\n";

    private final Tables tables = new Tables().withCatalog();

    @Test
    void goesOnFromTheStateDirectory() {
        tables.insert(
                Row.lock(3, minutesAgo(10)).on("sales", "daily").from("edge-2"),
                Row.lock(10, minutesAgo(60)).on("hr", "pay"));

        try (StandIn hook = StandIn.webhook();
                RunningLockwatch lockwatch = new RunningLockwatch(
                        LAB.workspace(),
                        Stack.ENFORCE
                                + RETENTION
                                + tables.yaml()
                                + "alerts: {receivers: {hook: {webhook: {url: '%s'}}}}".formatted(hook.url()),
                        command -> Release01.copyStateTo(stateDirOf(command)))) {
            assertThat(withheld(lockwatch, "10")).isEqualTo(Withheld.PAUSED);
            assertGapBeginsBy(
                    lockwatch,
                    Release01.json("state/audit/prod.json").get("until").asLong());
            assertShowsTheReleasesEvents(lockwatch);
            assertThat(lockwatch.get("/api/v1/lost-commits").get("lostCommits")).hasSize(1);

            tables.sql("DELETE FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = 3");
            assertThat(hook.awaitAccepted(5))
                    .extracting(post -> post.json().get("incident").asText() + " "
                            + post.json().get("incidentchange").asText())
                    .containsExactlyInAnyOrder(
                            "lockwatch/devices/lock/license:42 resolved",
                            "lockwatch/prod/lock/5 resolved",
                            "lockwatch/prod/txn/7 resolved",
                            "lockwatch/prod/lock/10 opened",
                            "lockwatch/prod/lock/3 resolved");
            assertThat(lockwatch.get("/api/v1/events").get("events"))
                    .allSatisfy(event ->
                            assertThat(Schemas.violationsOfEvent(event)).isEmpty());
        }
    }

    @Test
    void newReplicaFollowsTheReleasesLeaderAndTakesOverItsPauseBudgetMarkAndHistory() {
        String prefix = Stack.unique("upgrade");
        publish(prefix + ".events", Release01.records("events"));
        tables.insert(Row.lock(10, minutesAgo(60)).on("hr", "pay"));

        try (RedisServer redis = redisOfTheRelease();
                RunningLockwatch lockwatch =
                        Stack.run(Stack.ENFORCE.replace("policy: {", "policy: {unproven-per-minute: 2, ")
                                + RETENTION
                                + tables.yaml()
                                + "kafka: {bootstrap: '%s', topic-prefix: %s}\nredis: {url: '%s'}"
                                        .formatted(LAB.kafka().bootstrap(), prefix, redis.url()))) {
            Await.until(
                    "it has the history",
                    () -> lockwatch.events().size() >= Release01.events().size());
            Await.until(
                    "it stands by",
                    () -> redis.send("HVALS lockwatch:standby:prod").matches("(?s).*\n0:\\d+\r\n.*"));
            assertShowsTheReleasesEvents(lockwatch);
            assertThat(lockwatch.source().get("leader").asBoolean()).isFalse();

            redis.send("DEL lockwatch:lease:prod");
            Await.until("it leads", () -> lockwatch.source().get("leader").asBoolean());
            assertThat(withheld(lockwatch, "10")).isEqualTo(Withheld.PAUSED);
            assertThat(redis.send("GET redisson_lock_token:{lockwatch:lease:prod}"))
                    .endsWith("\n2\r\n");
            assertGapBeginsBy(lockwatch, Long.parseLong(valueInRedis("lockwatch:audit:prod")));

            lockwatch.post("/api/v1/resume", Map.of());
            lockwatch.awaitLock("the spent budget", lock -> lock.withheld() == Withheld.BUDGET);
            assertThat(tables.ids()).containsExactly(10L);

            publish(prefix + ".events", List.of(eventOfALaterRelease()));
            Lock later = lockwatch
                    .awaitEvent(EventType.RELEASE_WITHHELD, "99")
                    .data()
                    .lock();
            assertThat(List.of(later.verdict(), later.action(), later.withheld()))
                    .containsExactly(Verdict.STALLED, Action.PAGE, Withheld.BLIND);
        }
    }

    private static Path stateDirOf(ProcessBuilder run) {
        return Path.of(run.command().get(run.command().indexOf("--config") + 1)).resolveSibling("state");
    }

    /** The budget counts the last minute only, so its two releases are moved to a time that the test does not reach. */
    private static RedisServer redisOfTheRelease() {
        RedisServer redis = new RedisServer(LAB.workspace());
        for (String command : Release01.lines("redis.txt")) {
            String timely =
                    command.startsWith("ZADD") ? command.replaceAll(" \\d{13} ", " " + minutesAgo(-60) + " ") : command;
            assertThat(redis.send(timely)).doesNotStartWith("-");
        }
        // The file does not hold the keys' times to live.
        redis.send("EXPIRE lockwatch:lease:prod 3600");
        return redis;
    }

    private static String valueInRedis(String key) {
        return Release01.text("redis.txt").replaceFirst("(?s).*SET " + key + " (\\S+).*", "$1");
    }

    private static KafkaRecord eventOfALaterRelease() {
        KafkaRecord withheld = Release01.records("events").stream()
                .filter(record -> record.value().contains("\"withheld\":\"protected\""))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        Map<String, String> headers = new HashMap<>(withheld.headers());
        headers.compute("ce_id", (name, id) -> id.replaceFirst("-.*", "-00000000"));
        return new KafkaRecord(
                withheld.key(),
                headers,
                withheld.value()
                        .replace("\"id\":\"5\"", "\"id\":\"99\"")
                        .replaceAll("\"(verdict|action|withheld)\":\"[a-z-]+\"", "\"$1\":\"novel\""));
    }

    private static void publish(String topic, List<KafkaRecord> records) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", LAB.kafka().bootstrap()),
                new StringSerializer(),
                new StringSerializer())) {
            for (KafkaRecord record : records) {
                ProducerRecord<String, String> sent = new ProducerRecord<>(topic, record.key(), record.value());
                record.headers().forEach((name, value) -> sent.headers().add(name, value.getBytes(UTF_8)));
                producer.send(sent);
            }
        }
    }

    private static Withheld withheld(RunningLockwatch lockwatch, String id) {
        return lockwatch
                .awaitEvent(EventType.RELEASE_WITHHELD, id)
                .data()
                .lock()
                .withheld();
    }

    /** A process that has found no mark reports no gap. */
    private static void assertGapBeginsBy(RunningLockwatch lockwatch, long mark) {
        Event gap = Await.value(
                "the audit reports its gap",
                () -> lockwatch.events().stream()
                        .filter(event -> event.is(EventType.AUDIT_GAP))
                        .findFirst());
        assertThat(gap.data().gap().from()).isBeforeOrEqualTo(Instant.ofEpochMilli(mark));
    }

    private static void assertShowsTheReleasesEvents(RunningLockwatch lockwatch) {
        Map<JsonNode, JsonNode> shown = new HashMap<>();
        lockwatch.get("/api/v1/events").get("events").forEach(event -> shown.put(event.get("id"), event));
        assertThat(Release01.events())
                .hasSize(24)
                .allSatisfy(stored -> assertThat(Release01.values(shown.get(stored.get("id"))))
                        .containsAllEntriesOf(Release01.values(stored)));
    }
}
