package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.lockwatch.config.ConfigFile;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.events.Client;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.lab.HiveServer;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.SelfSigned;
import io.lockwatch.lab.ZooKeeperServer;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.standin.StandIn;
import io.lockwatch.plugin.support.SystemTicker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Hive's locks in a real ZooKeeper. */
class ZooKeeperIT {
    private static ZooKeeperServer server;
    private static ZooKeeper client;

    private final String namespace = Stack.unique("hive_locks");

    @BeforeAll
    static void start() throws IOException {
        server = new ZooKeeperServer(LAB.workspace(), "");
        client = new ZooKeeper(server.address(), 30_000, event -> {});
    }

    @AfterAll
    static void stop() throws InterruptedException {
        client.close();
        server.close();
    }

    @Test
    void aDropPartitionThatARealHiveServerKeepsWaitingGoesOnOnceAPersonHasReleasedTheLock() {
        try (HiveServer hive = startHiveServer();
                StandIn hook = StandIn.webhook();
                RunningLockwatch lockwatch = Stack.run(
                        "mode: enforce\npolicy: {long-hold: 1s}\nalerts: {receivers: {hook: {webhook: {url: '%s'}}}}\n"
                                        .formatted(hook.url())
                                + yaml("poll-interval: 200ms"))) {
            hive.begin(
                            "CREATE DATABASE plain; CREATE EXTERNAL TABLE plain.clicks (id int) PARTITIONED BY (dt string); ALTER TABLE plain.clicks ADD PARTITION (dt = '1');"
                                    + " LOCK TABLE plain.clicks PARTITION (dt = '1') EXCLUSIVE")
                    .awaitSuccess();
            Child drop = hive.begin("ALTER TABLE plain.clicks DROP PARTITION (dt = '1'); SELECT 'dropped'");
            Lock lock = lockwatch.awaitLock("the lock", each -> "explicit-lock".equals(each.cause()));

            assertIsShown(lock, hive);
            Await.until(
                    "it is paged",
                    () -> hook.accepted().stream().anyMatch(post -> post.body().contains("explicit-lock")));
            assertThat(hook.accepted()).noneMatch(post -> post.body().contains("LOCK TABLE plain.clicks"));
            assertThat(drop.isAlive()).isTrue();

            Map<String, String> token = Map.of("LOCKWATCH_TOKEN", lockwatch.token());
            assertThat(Stack.lockwatch(
                                    token, "release", lock.id(), "--reason", "forgotten", "--server", lockwatch.url())
                            .status())
                    .isEqualTo(1);
            assertThat(Stack.lockwatch(
                                    token,
                                    "release",
                                    lock.id(),
                                    "--reason",
                                    "forgotten",
                                    "--force",
                                    "--server",
                                    lockwatch.url())
                            .status())
                    .isZero();

            assertThat(drop.awaitSuccess()).contains("dropped");
            assertThat(lockwatch.eventsOf(lock.id()))
                    .extracting(Event::type)
                    .containsSubsequence(EventType.RELEASE_INTENDED.wireName(), EventType.RELEASE_DONE.wireName());
            assertThat(lockwatch.events())
                    .allMatch(event -> event.data().lock() == null
                            || event.data().lock().notes().query() == null)
                    .filteredOn(event -> event.is(EventType.RELEASE_DONE))
                    .hasSize(1);
        }
    }

    @Test
    void aLeakedLockIsFoundByItsQueryAndItsParentsAreNoFaultOfTheirOwn() throws Exception {
        String query = "hive_20261231010203_" + new UUID(0, 1);
        lock("sales", "SHARED", query);
        lock("sales/orders", "SHARED", query);
        lock("sales/orders/dt=1/hr=2", "EXCLUSIVE", query);
        String config = Stack.file("policy: {long-hold: 1ms}\n" + yaml());

        assertThat(Stack.lockwatch("scan", "--json", "--config", config).locks())
                .filteredOn(lock -> lock.verdict().isZombie())
                .extracting(lock -> lock.targets().get(0).partition(), Lock::cause)
                .containsExactly(tuple("dt=1/hr=2", "query-lock"));
        assertThat(Stack.lockwatch("why", query, "--config", config).out())
                .startsWith("sales.orders is blocked by")
                .contains("KILL QUERY", "10.0.0.7", "select 1");
        assertThat(Stack.lockwatch("why", "sales.other", "--config", config).out())
                .startsWith("Nothing blocks sales.other.");
    }

    @Test
    void aLockThatHasTakenTheNameOfTheJudgedOneIsSeenAndKept() throws Exception {
        String path = lock("sales/orders", "EXCLUSIVE", "first");
        try (Source source = open(yaml())) {
            Claim judged = source.readAll().standalone().get(0);
            client.delete(path, -1);
            client.delete("/" + namespace + "/sales/orders", -1);
            assertThat(lock("sales/orders", "EXCLUSIVE", "second")).isEqualTo(path);

            assertThat(source.readAll().standalone()).extracting(Claim::agent).containsExactly("second");
            assertThat(((ReleaseMethod.Possible) source.releaseMethod(judged))
                            .step()
                            .run())
                    .isFalse();
            assertThat(client.exists(path, false)).isNotNull();
        }
    }

    @Test
    void aLargeTreeIsReadOnceAndOnePastTheLimitIsRefused() throws Exception {
        lock("big/t", "SHARED", "reader");
        try (Source source = open(yaml())) {
            grow(0, 100);
            assertThat(source.readAll().standalone()).hasSize(50_001);
            long before = server.received();
            lock("big/t", "SHARED", "another");

            assertThat(source.readAll().standalone()).hasSize(50_002);
            assertThat(server.received() - before).isLessThan(20);

            grow(100, 151);
            assertThatThrownBy(source::readAll).hasMessageContaining("more than 150000 nodes");
        }
    }

    @Test
    void goesOnAfterZooKeeperHasBeenAway() throws Exception {
        try (ZooKeeperServer own = new ZooKeeperServer(LAB.workspace(), "");
                Source source = open(yaml().replace(server.address(), own.address()))) {
            assertThat(source.readAll().standalone()).isEmpty();
            own.close();
            assertThatThrownBy(source::readAll).hasMessageContaining("does not answer");
            own.restart();
            assertThat(source.readAll().standalone()).isEmpty();
        }
    }

    @Test
    void namesTheLoginThatItLacks() throws Exception {
        client.create(
                "/" + namespace,
                null,
                Arrays.asList(new ACL(ZooDefs.Perms.ALL, new Id("digest", "hive:secret"))),
                CreateMode.PERSISTENT);

        Stack.Result why = Stack.lockwatch("why", "sales.orders", "--config", Stack.file(yaml()));

        assertThat(why.status()).isEqualTo(2);
        assertThat(why.out()).startsWith("There is no telling").contains("Kerberos", "java.security.auth.login.config");
    }

    @Test
    void speaksTls() throws Exception {
        SelfSigned tls = SelfSigned.make(LAB.workspace());
        int port = Ports.free();
        String secure =
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory\nsecureClientPortAddress=127.0.0.1\nsecureClientPort=%d\nssl.trustStore.location=%s\nssl.keyStore.location=%s\nssl.keyStore.password=%s"
                        .formatted(port, tls.certificate(), tls.store(), SelfSigned.PASSWORD);
        try (ZooKeeperServer own = new ZooKeeperServer(LAB.workspace(), secure)) {
            own.received();
            Await.until("the secure port is open", () -> Ports.isOpen(Ports.LOOPBACK, port));
            String trusting = yaml(
                    "properties: {zookeeper.client.secure: true, zookeeper.fips-mode: false, zookeeper.ssl.trustStore.location: '%s', zookeeper.ssl.keyStore.location: '%s', zookeeper.ssl.keyStore.password: %s}"
                            .formatted(tls.certificate(), tls.store(), SelfSigned.PASSWORD));

            Stack.Result scan = Stack.launch(
                    "scan", "--config", Stack.file(trusting.replace(server.address(), "127.0.0.1:" + port)));
            assertThat(scan.out()).as(scan.err()).startsWith("hive: 0 locks");
            assertThat(Stack.lockwatch(
                                    "scan",
                                    "--config",
                                    Stack.file(yaml().replace(server.address(), "127.0.0.1:" + port)))
                            .err())
                    .contains("zookeeper.client.secure");
        }
    }

    private HiveServer startHiveServer() {
        Map<String, String> settings = new HashMap<>(LAB.metastore().storageSettings());
        settings.putAll(Map.of(
                "hive.zookeeper.quorum",
                Ports.LOOPBACK,
                "hive.zookeeper.client.port",
                Integer.toString(server.port()),
                "hive.zookeeper.namespace",
                namespace));
        return new HiveServer(
                LAB.workspace(),
                settings,
                command -> LAB.workspace().start("hiveserver", new ProcessBuilder(command)),
                () -> Ports.LOOPBACK);
    }

    private static void assertIsShown(Lock lock, HiveServer hive) {
        assertThat(lock.targets()).containsExactly(new Target("plain", "clicks", "dt=1", LockType.EXCLUSIVE));
        assertThat(Client.of(lock.holder().agent())).isEqualTo(Client.HIVE);
        assertThat(lock.holder().host()).isNotEmpty();
        assertThat(lock.notes().query()).contains("LOCK TABLE plain.clicks PARTITION");
        String site = hive.hiveSite().toString();
        Stack.Result why = Stack.lockwatch("why", "plain.clicks", "--hive-site", site);
        assertThat(why.status()).as(why.out()).isEqualTo(1);
        assertThat(why.out()).contains("blocked by", "dt=1", lock.holder().agent(), "LOCK TABLE plain.clicks");
        assertThat(Stack.lockwatch("scan", "--hive-site", site).out())
                .contains("plain.clicks/dt=1", "LOCK TABLE plain.clicks");
        assertThat(Stack.lockwatch("wait", "plain.other", "--hive-site", site).status())
                .isZero();
    }

    private String yaml(String... keys) {
        return "zookeeper: {hive: {quorum: '%s', namespace: %s, %s}}\n"
                .formatted(server.address(), namespace, String.join(", ", keys));
    }

    private static Source open(String yaml) {
        return ConfigFile.read(Path.of(Stack.file(yaml)), Map.of())
                .sources()
                .get(0)
                .open(SystemTicker.INSTANCE);
    }

    /** As Hive's lock manager makes one for a query. */
    private String lock(String name, String mode, String query) throws Exception {
        String path = "";
        for (String part : (namespace + "/" + name).split("/")) {
            path += "/" + part;
            if (client.exists(path, false) == null) {
                client.create(path, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
        }
        return client.create(
                path + "/LOCK-" + mode + "-",
                (query + ":1:IMPLICIT:select 1:10.0.0.7").getBytes(UTF_8),
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.EPHEMERAL_SEQUENTIAL);
    }

    /** Adds a thousand nodes for each number: partitions, each with its lock. */
    private void grow(int from, int to) throws Exception {
        for (int thousand = from; thousand < to; thousand++) {
            List<Op> nodes = new ArrayList<>();
            for (int i = 0; i < 500; i++) {
                String partition = "/" + namespace + "/big/t/p=" + (thousand * 500 + i);
                nodes.add(Op.create(partition, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT));
                nodes.add(Op.create(
                        partition + "/LOCK-SHARED-0000000000",
                        "reader:1:IMPLICIT:select 1:10.0.0.7".getBytes(UTF_8),
                        ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT));
            }
            client.multi(nodes);
        }
    }
}
