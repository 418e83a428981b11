package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Withheld;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.Kdc;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.SelfSigned;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.TcpProxy;
import io.lockwatch.plugin.Check;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.locks.HiveSource;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import io.lockwatch.source.hive.settings.ThriftSecurity;
import io.lockwatch.source.hive.thrift.ThrowawayTable;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A metastore that gives no access to its database. */
class ThriftAloneIT {
    private static Hive hive;

    @BeforeAll
    static void start() {
        hive = new Hive(HiveRelease.V4_0_1, LAB.postgres());
    }

    @AfterAll
    static void stop() {
        hive.close();
    }

    @Test
    void releasesOnlyTheProvenDeadPastAnAddressThatIsDown() {
        String namespace = Stack.newNamespace();
        Instant started = Instant.now().minusSeconds(60);
        LabPod pod = LAB.kubernetes()
                .createPod(new PodName(namespace, "writer"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        long replication = hive.openTransaction("writer");
        hive.sql("UPDATE \"TXNS\" SET \"TXN_TYPE\" = 1 WHERE \"TXN_ID\" = " + replication);
        long txn = hive.openTransaction("writer");
        String inTxn = Long.toString(hive.lock("acid", "writer", txn));
        String dead = Long.toString(hive.lock("orders", "writer", 0));
        long abandoned = hive.silenced(hive.lock("old", "laptop", 0));
        String yaml =
                "mode: enforce\npolicy: {settle: 200ms, release-on-silence: true}\nmetastores: {prod: {thrift: ['thrift://127.0.0.1:%d', '%s']}}\n"
                        .formatted(Ports.free(), hive.metastore.uri());

        try (RunningLockwatch lockwatch = Stack.run(yaml + Stack.watchingPods(LAB.kubernetes(), namespace))) {
            pod.report(ContainerReport.oomKilled("main", started, Instant.now()));

            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_WITHHELD, dead)
                            .data()
                            .lock()
                            .withheld())
                    .isEqualTo(Withheld.CLOCK_SHIFT);
            hive.lock("orders", "waiter", 0);

            lockwatch.awaitEvent(EventType.RELEASE_DONE, dead);
            lockwatch.awaitEvent(EventType.RELEASE_DONE, inTxn);
            assertThat(lockwatch
                            .awaitEvent(EventType.RELEASE_WITHHELD, Long.toString(abandoned))
                            .data()
                            .lock()
                            .withheld())
                    .isEqualTo(Withheld.NOT_ATOMIC);
            assertThat(lockwatch.locks())
                    .extracting(Lock::id)
                    .contains(Long.toString(abandoned))
                    .doesNotContain(dead, inTxn);
            assertThat(List.of(hive.stateOfTransaction(txn), hive.stateOfTransaction(replication)))
                    .containsExactly("a", "o");
            assertThat(lockwatch.source().path("capture").asText()).isEqualTo("poll");

            lockwatch.post("/api/v1/sources/prod/locks/" + abandoned + "/release", Map.of("reason", "checked"));
            assertThat(hive.hasLock(abandoned)).isFalse();
        }
    }

    @Test
    void readsAgainAndKeepsWhatHasMovedOrIsAnothersTransaction() throws SourceException {
        long txn = hive.openTransaction("hs2");
        long id = hive.lock("moving", "laptop", 0);
        try (HiveSource thrift = connect(hive.metastore.uri())) {
            LockRequest lock =
                    new LockRequest(thrift.read(Set.of(Subject.lock(id))).locks());
            TxnRow open =
                    thrift.read(Set.of(Subject.transaction(txn))).transactions().get(0);
            TxnRow elsewhere =
                    new TxnRow(txn, open.startedAt() - 1, open.heartbeat(), open.user(), open.host(), null, 0);
            assertThat(release(thrift, new Claim.OfTransaction(elsewhere, List.of())))
                    .isFalse();
            hive.silenced(id);
            hive.silenceTransactions(txn);

            assertThat(List.of(
                            release(thrift, new Claim.OfLock(lock)),
                            release(thrift, new Claim.OfTransaction(open, List.of()))))
                    .containsOnly(false);
            assertThat(List.of(hive.hasLock(id), hive.stateOfTransaction(txn).equals("o")))
                    .containsOnly(true);
        }
    }

    @Test
    void speaksTlsAndKerberosAndGivesUpOnAFrozenInstance() throws SourceException {
        SelfSigned certificate = SelfSigned.make(LAB.workspace());
        try (Kdc kdc = new Kdc(LAB.workspace())) {
            String service = "hive/metastore.lab.test@" + Kdc.REALM;
            HiveMetastore secured = hive.another(
                    Map.of(
                            "hadoop.security.authentication",
                            "kerberos",
                            "hadoop.rpc.protection",
                            "privacy",
                            "metastore.sasl.enabled",
                            "true",
                            "metastore.kerberos.principal",
                            service,
                            "metastore.kerberos.keytab.file",
                            kdc.createPrincipal(service).toString(),
                            "metastore.use.SSL",
                            "true",
                            "metastore.keystore.path",
                            certificate.store().toString(),
                            "metastore.keystore.password",
                            SelfSigned.PASSWORD),
                    "-Djava.security.krb5.conf=" + kdc.krb5Conf());
            Path keytab = kdc.createPrincipal("lockwatch");
            Map<String, String> environment = Map.of(
                    "KRB5_CONFIG",
                    kdc.krb5Conf().toString(),
                    "KRB5CCNAME",
                    kdc.kinit("lockwatch", keytab).toString());
            String id = Long.toString(hive.lock("secret", "laptop", 0));
            String tls = "thrift-tls: {ca-file: '" + certificate.certificate() + "'}";
            String byTicket = "kerberos: {service: '" + service + "'}";
            String byKeytab = "kerberos: {service: '" + service + "', principal: %s, keytab: '" + keytab + "'}";
            Function<String, Stack.Result> scan = keys -> Stack.launch(
                    environment,
                    "scan",
                    "--json",
                    "--config",
                    Stack.file("metastores: {prod: {thrift: '" + secured.uri() + "', " + keys + "}}"));

            for (String login : List.of(byKeytab.formatted("lockwatch"), byTicket)) {
                Stack.Result result = scan.apply(tls + ", " + login);
                assertThat(result.err()).isEmpty();
                assertThat(result.locks()).extracting(Lock::id).contains(id);
            }
            assertThat(scan.apply(tls + ", " + byKeytab.formatted("stranger")).err())
                    .contains("cannot be logged in to with Kerberos");
            assertThat(scan.apply("thrift-tls: true, " + byTicket).err()).contains("not trusted");
            assertThatThrownBy(connect(secured.uri())::readAll).hasMessageContaining("TLS or Kerberos");

            secured.server().signal("STOP");
            try (HiveSource both = connect(secured.uri() + "," + hive.metastore.uri())) {
                assertThat(both.readAll().locks()).isNotEmpty();
            }
        }
    }

    /** The real metastore answers, behind a proxy that turns the two old calls into ones that it does not know. */
    @Test
    void makesAndDropsItsTableWhereOnlyTheNewerCallsAreLeft() throws SourceException {
        List<String> spoiled = new CopyOnWriteArrayList<>();
        try (TcpProxy proxy = new TcpProxy(Ports.LOOPBACK, URI.create(hive.metastore.uri()), chunk -> {
                    if (!chunk.isReply() && chunk.header().matches("(?s).*(create|drop)_table[^_].*")) {
                        spoiled.add(chunk.header());
                        return TcpProxy.Fate.MISNAME;
                    }
                    return TcpProxy.Fate.PASS;
                });
                ThrowawayTable table = new ThrowawayTable(
                        MetastoreSettings.thriftAddresses(proxy.uri()).get(0),
                        ThriftSecurity.PLAIN,
                        "/lockwatch/first")) {
            assertThat(table.metadataLocation()).isEqualTo("/lockwatch/first");
        }

        assertThat(spoiled).hasSize(2);
        assertThat(hive.column("SELECT \"TBL_NAME\" FROM \"TBLS\"")).noneMatch(name -> name.startsWith("lockwatch"));
    }

    @Test
    void takesTheAddressFromAFlagOrAClientsHiveSite() {
        String id = Long.toString(hive.lock("flagged", "laptop", 0));
        String site = Stack.file(HiveMetastore.asHadoopXml(Map.of("hive.metastore.uris", hive.metastore.uri())));

        assertThat(Stack.launch("scan", "--json", "--thrift", hive.metastore.uri())
                        .locks())
                .extracting(Lock::id)
                .contains(id);
        assertThat(Stack.launch("scan", "--json", "--hive-site", site).locks())
                .extracting(Lock::id)
                .contains(id);
    }

    @Test
    void waitsForATableAndRunsACommandForEachThatIsFree() {
        hive.metastore.call(client -> {
            for (String name : List.of("blocked", "free")) {
                Table table = new Table();
                table.setDbName("sales");
                table.setTableName(name);
                table.setSd(new StorageDescriptor());
                table.getSd().setCols(List.of(new FieldSchema("id", "int", "")));
                table.getSd().setSerdeInfo(new SerDeInfo());
                if (!client.get_all_databases().contains("sales")) {
                    client.create_database(new Database("sales", "", null, Map.of()));
                }
                client.create_table(table);
            }
            return true;
        });
        hive.lock("blocked", "holder-7", 0);

        Stack.Result waited =
                Stack.launch("wait", "sales.blocked", "--timeout", "100ms", "--thrift", hive.metastore.uri());
        Stack.Result each = Stack.launch(
                "each",
                "--database",
                "sales",
                "--wait",
                "100ms",
                "--thrift",
                hive.metastore.uri(),
                "--",
                "echo",
                "did",
                "{}");

        assertThat(List.of(waited.status(), each.status()))
                .as(waited.err() + each.err())
                .containsOnly(1);
        assertThat(waited.out() + waited.err()).contains("holder-7");
        assertThat(each.out() + each.err())
                .contains("did sales.free", "holder-7")
                .doesNotContain("did sales.blocked");
    }

    @Test
    void doctorProbesWithoutTheDatabase() {
        Checkup.of("metastores: {prod: {" + hive.thriftKey() + "}}", true)
                .passes("thrift", "probe-lock", "probe-lock-free", "upgrade")
                .shows("counters", Check.Status.COULD_NOT_CHECK, "url");
    }

    private static boolean release(Source source, Claim judged) throws SourceException {
        return ((ReleaseMethod.Possible) source.releaseMethod(judged)).step().run();
    }

    private static HiveSource connect(String uris) {
        return new HiveSource(
                MetastoreSettings.of(Optional.empty(), MetastoreSettings.thriftAddresses(uris), ThriftSecurity.PLAIN),
                SystemTicker.INSTANCE);
    }
}
