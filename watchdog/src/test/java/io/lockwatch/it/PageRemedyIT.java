package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.core.Row;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A lock that must be kept is paged, and the page's commands do not take it. */
class PageRemedyIT {
    private final Tables tables = new Tables();
    private final StandIn pagerDuty = StandIn.pagerDuty();
    private final String namespace = Stack.newNamespace();

    @AfterEach
    void stopStandIn() {
        pagerDuty.close();
    }

    @Test
    void commitThatStaysInFlightIsPagedAndPastingKeepsTheLockOfAWriterOnAVm() throws SQLException {
        tables.sql("""
                CREATE TABLE DBS LIKE hive.DBS; CREATE TABLE TBLS LIKE hive.TBLS; CREATE TABLE TABLE_PARAMS LIKE hive.TABLE_PARAMS;
                INSERT INTO DBS (DB_ID, NAME, DB_LOCATION_URI, CTLG_NAME) VALUES (1, 'sales', '', 'hive');
                INSERT INTO TBLS (TBL_ID, DB_ID, TBL_NAME, CREATE_TIME, LAST_ACCESS_TIME, RETENTION) VALUES (1, 1, 'orders', 0, 0, 0);
                INSERT INTO TABLE_PARAMS VALUES (1, 'metadata_location', 'a');
                GRANT SELECT ON DBS TO %s; GRANT SELECT ON TBLS TO %1$s; GRANT SELECT ON TABLE_PARAMS TO %1$s""".formatted(tables.name));
        tables.insert(Row.lock(2, minutesAgo(60)).on("hr", "pay").from("vm-7"));
        try (RunningLockwatch lockwatch = enforce();
                Connection commit = tables.mysql.connect()) {
            commit.setAutoCommit(false);
            commit.createStatement().execute("UPDATE " + tables.name + ".TABLE_PARAMS SET PARAM_VALUE = 'b'");
            writerDiesUnderLock1();

            JsonNode silent = awaitPage("on host vm-7 has ended");
            String command = silent.valueStream()
                    .map(JsonNode::asText)
                    .filter(text -> text.startsWith("lockwatch release "))
                    .findFirst()
                    .orElseThrow();
            Stack.Result pasted =
                    Stack.lockwatch(command.substring("lockwatch ".length()).split(" "));
            assertThat(pasted.status()).isEqualTo(1);
            assertThat(pasted.err()).contains("Lock 2 was not released");
            assertThat(awaitPage("(commit-in-flight)").toString()).doesNotContain("lockwatch release", "--force");
            assertThat(tables.ids()).containsExactly(1L, 2L);

            commit.commit();

            tables.awaitGone(1);
            Await.until(
                    "the incident is resolved",
                    () -> pagerDuty.accepted().stream()
                            .anyMatch(post ->
                                    post.json().get("event_action").asText().equals("resolve")));
            assertThat(lockwatch.source().get("zombies").asInt()).isEqualTo(1);
        }
    }

    @Test
    void deadWritersLockIsPagedWhileAThriftAddressHangs() throws IOException {
        try (ServerSocket hung = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                RunningLockwatch unused = enforce("thrift: 'thrift://127.0.0.1:" + hung.getLocalPort() + "'")) {
            writerDiesUnderLock1();

            assertThat(awaitPage("(metastore-down)").toString())
                    .contains("Restart the metastore that does not answer")
                    .doesNotContain("lockwatch release", "--force");
            assertThat(tables.ids()).containsExactly(1L);
        }
    }

    private RunningLockwatch enforce(String... metastoreKeys) {
        return Stack.run("mode: enforce\npolicy: {settle: 1s}\n" + tables.yaml(metastoreKeys)
                + Stack.watchingPods(LAB.kubernetes(), namespace)
                + "alerts: {receivers: {oncall: {pagerduty: {routing-key: %s, url: '%s'}}}}\n"
                        .formatted("k".repeat(32), pagerDuty.url()));
    }

    private void writerDiesUnderLock1() {
        Instant started = Instant.ofEpochMilli(minutesAgo(9));
        LabPod pod = LAB.kubernetes().createPod(new PodName(namespace, "writer"), List.of("main"), manifest -> {});
        pod.report(ContainerReport.running("main", started));
        tables.insert(Row.lock(1, minutesAgo(1)).on("sales", "orders").from("writer"));
        pod.report(ContainerReport.oomKilled("main", started, Instant.now()));
    }

    private JsonNode awaitPage(String words) {
        return Await.value(
                "a page says " + words,
                () -> pagerDuty.accepted().stream()
                        .map(post -> post.json().at("/payload/custom_details"))
                        .filter(details -> details.toString().contains(words))
                        .findFirst());
    }
}
