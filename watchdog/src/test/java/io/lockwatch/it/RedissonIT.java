package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.config.ConfigFile;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RedisServer;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.standin.StandIn;
import io.lockwatch.plugin.support.SystemTicker;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applications' Redisson locks, taken by real clients. */
class RedissonIT {
    private static final String POLICY =
            "mode: enforce\npolicy: {long-hold: 2s, commit-hold: 1s, old-transaction: 5s, client-heartbeat: 1s, silence: 2s, settle: 200ms}\n";

    private static RedisServer redis;
    private static StandIn pager;
    private static String namespace;
    private static RunningLockwatch lockwatch;
    private static RedissonApp owner;
    private static RedissonApp pool;

    @BeforeAll
    static void start() {
        redis = new RedisServer(LAB.workspace());
        owner = new RedissonApp(redis.url(), false);
        pool = new RedissonApp(redis.url(), false);
        pager = StandIn.pagerDuty();
        namespace = Stack.newNamespace(Map.of("lockwatch.io/owner", "licensing"));
        lockwatch = Stack.run(POLICY
                + "redisson: {devices: {url: '%s', patterns: ['license:*', 'lockwatch:*'], poll-interval: 100ms}}\n"
                        .formatted(redis.url())
                + "alerts: {receivers: {oncall: {pagerduty: {routing-key: '%s', url: '%s'}}}}\n"
                        .formatted("k".repeat(32), pager.url())
                + Stack.watchingPods(LAB.kubernetes(), namespace));
    }

    @AfterAll
    static void stop() {
        Stream.of(lockwatch, owner, pool, redis, pager).forEach(each -> LabException.run("Cannot stop", each::close));
    }

    @Test
    void pagesOnceForALeakedLockAndWakesThePoolWhenAPersonReleasesIt() {
        String key = "license:{42}/seats";
        owner.hold("leak", "plain", key);
        IntStream.range(0, 8).forEach(thread -> pool.start("pass", "plain", key));

        Event detected = lockwatch.awaitEvent(EventType.ZOMBIE_DETECTED, key);
        Lock leaked = detected.data().lock();
        assertThat(tuple(leaked.verdict(), leaked.waiters(), leaked.redisson().renewed()))
                .isEqualTo(tuple(Verdict.LONG_HOLD, 1, true));
        assertThat(Schemas.violationsOfEvent(EventJson.mapper().valueToTree(detected)))
                .isEmpty();
        Await.until("it is paged", () -> !pagesOf(key, "trigger").isEmpty());
        assertThatThrownBy(() -> release(key, Map.of())).hasMessageContaining("409");
        assertThat(Stack.lockwatch("scan", "--config", lockwatch.configFile().toString())
                        .out())
                .contains(key + " is long-hold");
        assertThat(pool.gotten(key)).isEmpty();

        release(key, Map.of("force", true));

        // Left to itself, a waiter would try again only after the two or three seconds that the lock had left.
        Instant released = Instant.now();
        assertThat(pool.awaitHolding(key, 8).get(0)).isBefore(released.plusSeconds(1));
        Await.until("the page is resolved", () -> !pagesOf(key, "resolve").isEmpty());
        assertThat(pagesOf(key, "trigger"))
                .singleElement()
                .asString()
                .contains("tryLock", "--holder " + leaked.holder().agent());
    }

    /** A waiter that nobody wakes sleeps for the hour that the lock had left. */
    @ParameterizedTest
    @CsvSource({"plain, plain", "fair, fair", "fenced, fenced", "write, read", "read, write"})
    void wakesTheWaitersOfEachKind(String held, String wanted) {
        String key = "license:" + held;
        owner.hold("lease", held, key);
        pool.start("pass", wanted, key).start("pass", wanted, key);
        Lock shown = lockwatch.awaitLock(key, lock -> lock.id().equals(key) && lock.waiters() > 0);
        assertThat(tuple(shown.redisson().kind().wireName(), shown.verdict())).isEqualTo(tuple(held, Verdict.HEALTHY));

        release(key, Map.of("force", true, "holder", shown.holder().agent()));

        assertThat(pool.awaitHolding(key, 2)).hasSize(2);
    }

    @Test
    void leavesALockThatHasChangedHands() throws SourceException {
        String key = "license:moved";
        owner.hold("lease", "plain", key);
        redis.send("PERSIST " + key);
        assertThat(lockwatch
                        .awaitEvent(EventType.ZOMBIE_DETECTED, key)
                        .data()
                        .lock()
                        .verdict())
                .isEqualTo(Verdict.STALLED);
        try (Source locks = ConfigFile.read(lockwatch.configFile(), Map.of())
                .sources()
                .get(0)
                .openForOneLook(SystemTicker.INSTANCE)) {
            Claim judged = locks.readAll().standalone().stream()
                    .filter(lock -> lock.targets().get(0).db().equals(key))
                    .findFirst()
                    .orElseThrow();
            redis.send("DEL " + key);
            pool.hold("lease", "plain", key);
            Lock now = lockwatch.awaitLock(key, lock -> lock.id().equals(key) && lock.verdict() == Verdict.HEALTHY);

            assertThat(((ReleaseMethod.Possible) locks.releaseMethod(judged))
                            .step()
                            .run())
                    .isFalse();
            assertThatThrownBy(() -> release(key, Map.of("force", true))).hasMessageContaining("changed hands");
            assertThat(command(key).err()).contains("changed hands");
            assertThat(redis.send("EXISTS " + key)).startsWith(":1");

            assertThat(command(key, "--holder", now.holder().agent()).status()).isZero();
            assertThat(redis.send("EXISTS " + key)).startsWith(":0");
        }
    }

    @Test
    void pagesALockThatKeepsChangingHandsWhileClientsQueue() {
        String key = "license:hot";
        try (RedissonApp busy = new RedissonApp(redis.url(), false)) {
            IntStream.range(0, 4).forEach(thread -> busy.start("churn", "plain", key));

            assertThat(lockwatch
                            .awaitEvent(EventType.ZOMBIE_DETECTED, key)
                            .data()
                            .lock()
                            .why())
                    .contains("keeps changing hands");
        }
    }

    @Test
    void releasesTheLongLeaseOfAnAnnouncedClientWhosePodHasDied() {
        Instant started = Instant.now().minusSeconds(60);
        LabPod pod = LAB.kubernetes()
                .createPod(new PodName(namespace, "app-1"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        owner.hold("lease", "plain", "license:unannounced");
        try (RedissonApp dying = new RedissonApp(redis.url(), false)) {
            dying.hold("announce", "plain", "app-1");
            dying.hold("lease", "plain", "license:orphan");
            lockwatch.awaitLock(
                    "its pod",
                    lock -> lock.id().equals("license:orphan") && lock.holder().liveness() == Liveness.ALIVE);
        }
        pool.start("pass", "plain", "license:orphan");

        pod.report(ContainerReport.oomKilled("main", started, Instant.now()));

        EventData released =
                lockwatch.awaitEvent(EventType.RELEASE_DONE, "license:orphan").data();
        assertThat(tuple(
                        released.lock().verdict(),
                        released.lock().holder().pod().name(),
                        released.owner()))
                .isEqualTo(tuple(Verdict.DEAD, "app-1", "licensing"));
        pool.awaitHolding("license:orphan", 1);
        assertThat(redis.send("EXISTS license:unannounced")).startsWith(":1");
    }

    /** redisson 2099, 2590, 2714 and 4460. They are staged together, since each takes seconds to show. */
    @Test
    void explainsLocksThatAreStuckWithNoDeadHolderAndReleasesNone() throws IOException {
        owner.hold("lease", "fair", "license:queue");
        try (RedissonApp dying = new RedissonApp(redis.url(), false)) {
            dying.start("pass", "fair", "license:queue");
            lockwatch.awaitLock("its queue", lock -> lock.id().equals("license:queue") && lock.waiters() == 1);
        }
        pool.start("pass", "fair", "license:queue");
        lockwatch.awaitLock("its queue", lock -> lock.id().equals("license:queue") && lock.waiters() == 2);
        redis.send("DEL license:queue");
        owner.hold("lease", "plain", "license:leased");
        pool.start("pass", "plain", "license:leased");
        owner.hold("leak", "plain", "license:forgotten");
        try (RedissonApp left = new RedissonApp(redis.url(), false);
                RedissonApp right = new RedissonApp(redis.url(), false)) {
            left.start("cross", "fair", "license:left>license:right");
            right.start("cross", "fair", "license:right>license:left");

            assertThat(awaitCause("deadlock").why()).contains("license:left", "license:right");
            assertThat(awaitCause("dead-queue-head").verdict()).isEqualTo(Verdict.STALLED);
            assertThat(causeOf("license:leased", "long-lease").why()).contains("until its lease ends, at");
            causeOf("license:forgotten", "leaked");
            assertThat(Stack.lockwatch(
                                    "scan",
                                    "--json",
                                    "--config",
                                    lockwatch.configFile().toString())
                            .locks())
                    .extracting(Lock::cause)
                    .contains("deadlock", "dead-queue-head", "long-lease", "leaked");
            assertThat(lockwatch
                            .get("/api/v1/why?table=license:queue")
                            .get("cause")
                            .asText())
                    .isEqualTo("dead-queue-head");
            assertThat(lockwatch.locks())
                    .filteredOn(lock -> "deadlock".equals(lock.cause()) && lock.blockedBy() == null)
                    .hasSize(1);
        }
        assertThat(pool.gotten("license:queue")).isEmpty();

        releaseAsTheDocumentedUser("license:queue");

        pool.awaitHolding("license:queue", 1);
    }

    @Test
    void scanShowsLocksAloneAndNeverAsksForAllKeys() {
        owner.hold("lease", "plain", "license:real");
        owner.hold("lease", "plain", "other:outside");
        owner.hold("lease", "fenced", "lockwatch:lease:prod");
        Stream.of(
                        "SET license:text 1",
                        "HSET license:profile name ada",
                        "HSET license:half mode read",
                        "RPUSH license:list a",
                        "HSET license:mixed 0a1b2c3d-0000-0000-0000-000000000000:1 1 note 1")
                .forEach(redis::send);

        Stack.Result scan = Stack.lockwatch(
                "scan", "--json", "--config", lockwatch.configFile().toString());

        assertThat(scan.locks())
                .extracting(Lock::id)
                .contains("license:real")
                .doesNotContain(
                        "other:outside",
                        "lockwatch:lease:prod",
                        "license:text",
                        "license:profile",
                        "license:half",
                        "license:list",
                        "license:mixed");
        assertThat(redis.send("INFO commandstats")).contains("cmdstat_scan").doesNotContain("cmdstat_keys");
        Checkup.of("redisson: {devices: {url: '" + redis.url() + "', patterns: '*'}}")
                .passes("redisson");
    }

    @Test
    void doctorTellsAReplicaFromItsMaster() {
        try (RedisServer replica = new RedisServer(LAB.workspace(), "replicaof 127.0.0.1 " + redis.port())) {
            String yaml = "redisson: {devices: {url: '" + replica.url() + "', patterns: '*'}}";

            assertThat(Stack.lockwatch("doctor", "--config", Stack.file(yaml)).out())
                    .contains("is a replica");
        }
    }

    @Test
    void releasesWithNoMoreThanTheDocumentedPermissions() throws IOException {
        redis.send("ACL LOG RESET");
        String key = "license:permitted";
        owner.hold("lease", "fair", key);
        pool.start("pass", "fair", key);
        lockwatch.awaitLock(key, lock -> lock.id().equals(key) && lock.waiters() > 0);

        releaseAsTheDocumentedUser(key);

        pool.awaitHolding(key, 1);
        assertThat(redis.send("ACL LOG"))
                .as("the one refusal: the client's probe for a cluster")
                .startsWith("*1\r\n")
                .contains("test1");
    }

    @Test
    void keepsALockWhoseWaitersItMayNotWake() {
        owner.hold("lease", "plain", "license:guarded");
        redis.send("ACL SETUSER mute on >pw ~* +@all resetchannels");
        String yaml = "redisson: {devices: {url: '%s', patterns: 'license:guarded'}}"
                .formatted(redis.url().replace("//", "//mute:pw@"));

        Stack.Result refused = Stack.lockwatch(
                "release", "license:guarded", "--force", "--reason", "checked", "--config", Stack.file(yaml));

        assertThat(refused.err()).contains("publish");
        assertThat(redis.send("EXISTS license:guarded")).startsWith(":1");
    }

    private static void releaseAsTheDocumentedUser(String key) throws IOException {
        String rules = Files.readAllLines(LAB.workspace().home().resolve("docs/redisson.md")).stream()
                .filter(line -> line.startsWith("ACL SETUSER"))
                .findFirst()
                .orElseThrow();
        assertThat(redis.send(rules)).startsWith("+OK");
        String yaml = "redisson: {devices: {url: '%s', patterns: 'license:*'}}"
                .formatted(redis.url().replace("//", "//lockwatch:PASSWORD@"));

        Stack.Result release =
                Stack.lockwatch("release", key, "--force", "--reason", "checked", "--config", Stack.file(yaml));

        assertThat(release.out()).as(release.err()).contains("Released");
    }

    private static Lock awaitCause(String cause) {
        return lockwatch.awaitLock(cause, lock -> cause.equals(lock.cause()));
    }

    private static Lock causeOf(String key, String cause) {
        return lockwatch.awaitLock(key + " as " + cause, lock -> lock.id().equals(key) && cause.equals(lock.cause()));
    }

    private static List<String> pagesOf(String key, String action) {
        List<JsonNode> all = pager.accepted().stream().map(StandIn.Post::json).toList();
        Set<String> incidents = all.stream()
                .filter(body -> body.toString().contains(key))
                .map(body -> body.path("dedup_key").asText())
                .collect(Collectors.toSet());
        return all.stream()
                .filter(body -> incidents.contains(body.path("dedup_key").asText())
                        && body.path("event_action").asText().equals(action))
                .map(JsonNode::toString)
                .toList();
    }

    private static void release(String key, Map<String, Object> fields) {
        Map<String, Object> body = new HashMap<>(fields);
        body.put("reason", "checked");
        lockwatch.post("/api/v1/sources/devices/locks/" + URLEncoder.encode(key, UTF_8) + "/release", body);
    }

    private static Stack.Result command(String key, String... more) {
        return Stack.lockwatch(Stream.concat(
                        Stream.of(
                                "release",
                                key,
                                "--force",
                                "--reason",
                                "checked",
                                "--config",
                                lockwatch.configFile().toString()),
                        Stream.of(more))
                .toArray(String[]::new));
    }
}
