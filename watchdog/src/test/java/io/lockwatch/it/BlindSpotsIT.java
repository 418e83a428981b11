package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.config.ConfigFile;
import io.lockwatch.config.Configured;
import io.lockwatch.core.Row;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.lab.MariaDb;
import io.lockwatch.lab.MySql;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.DatabaseKind;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the look for a late call cannot see every call, it counts as no look. */
class BlindSpotsIT {
    private static final LockRequest LOCK =
            new LockRequest(List.of(Row.lock(1, 1).on("sales", "orders").build()));
    private static final String ONE_ADDRESS = "thrift: 'thrift://127.0.0.1:9083'";

    @ParameterizedTest
    @EnumSource
    void lookCountsUnlessTheSiteSaysThatItHasSeveralPrimaries(DatabaseKind kind) throws SourceException {
        FenceDatabase database = FenceDatabase.unfenced(kind);

        assertThat(look(database, ONE_ADDRESS)).isEqualTo(TableCheck.PLAIN);
        assertThat(look(database, "multi-primary: true")).isEqualTo(TableCheck.UNSEEN);
    }

    @Test
    void galeraIsRecognisedAndMustLogItsOtherNodes() throws SourceException {
        Path provider = LAB.workspace().debian().unpacked("galera-4").resolve("usr/lib/galera/libgalera_smm.so");
        try (MariaDb node = new MariaDb(
                LAB.workspace(),
                "--wsrep-on",
                "--wsrep-provider=" + provider,
                "--wsrep-cluster-address=gcomm://",
                "--wsrep-node-address=" + Ports.LOOPBACK,
                "--wsrep-provider-options=gcache.size=8M;gmcast.listen_addr=tcp://" + Ports.LOOPBACK + ":"
                        + Ports.free())) {
            Await.until(
                    "the node is ready",
                    () -> node.column(
                                    "",
                                    "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'wsrep_ready'")
                            .contains("ON"));
            FenceDatabase database = FenceDatabase.unfenced(node);

            assertThat(look(database, "")).isEqualTo(TableCheck.UNSEEN);
            try (JdbcMetastore metastore = open(database, "")) {
                assertThat(metastore.inspector().seesCommitsInFlight()).isFalse();
                assertThat(metastore.changeLog().obstacle()).get().asString().contains("log_slave_updates");
            }
        }
    }

    @Test
    void groupReplicationIsBlindOnlyWithSeveralPrimaries() throws SourceException {
        try (MySql member = new MySql(
                LAB.workspace(),
                "--plugin-load-add=group_replication.so",
                "--group-replication-start-on-boot=OFF",
                "--group-replication-group-name=aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa")) {
            FenceDatabase database = FenceDatabase.unfenced(member);
            assertThat(look(database, "")).isEqualTo(TableCheck.PLAIN);

            member.execute("SET GLOBAL group_replication_single_primary_mode = OFF");

            assertThat(look(database, "")).isEqualTo(TableCheck.UNSEEN);
        }
    }

    @Test
    void metastoreThatThriftDoesNotListMakesTheLookBlind() throws SourceException, SQLException {
        FenceDatabase database = FenceDatabase.unfenced(DatabaseKind.MYSQL);
        database.sql("GRANT PROCESS ON *.* TO " + database.serviceUser());
        List<Connection> pools = new ArrayList<>();
        try {
            for (int i = 0; i < 10; i++) {
                assertThat(look(database, ONE_ADDRESS)).isEqualTo(TableCheck.PLAIN);
                String url = database.server().url(database.name()) + "?localSocketAddress=127.0.0." + (2 + i % 2);
                pools.add(DriverManager.getConnection(url, database.metastoreUser(), FenceDatabase.PASSWORD));
            }

            assertThat(look(database, ONE_ADDRESS)).isEqualTo(TableCheck.UNSEEN);
            assertThat(look(database, "thrift: ['thrift://127.0.0.2:9083', 'thrift://127.0.0.3:9083']"))
                    .isEqualTo(TableCheck.PLAIN);
        } finally {
            for (Connection connection : pools) {
                connection.close();
            }
        }
    }

    /** No TiDB can be had here. A MariaDB shows each of its two marks: the form of its version, and no InnoDB. */
    @ParameterizedTest
    @ValueSource(strings = {"--version=8.0.11-TiDB-v8.5.0", "--skip-innodb --default-storage-engine=Aria"})
    void serverThatOnlySpeaksTheProtocolIsPointedToThrift(String flags) {
        try (MariaDb server = new MariaDb(LAB.workspace(), flags.split(" "))) {
            server.createDatabase("hive");
            server.admitMetastore("hive", "lockwatch", FenceDatabase.PASSWORD);

            assertThatThrownBy(() -> look(new FenceDatabase(server, "hive", "", "lockwatch"), ""))
                    .hasMessageContainingAll("only speaks MySQL's protocol", "thrift");
        }
    }

    private static TableCheck look(FenceDatabase database, String keys) throws SourceException {
        try (JdbcMetastore metastore = open(database, keys)) {
            return LastLook.at(LOCK, metastore);
        }
    }

    private static JdbcMetastore open(FenceDatabase database, String keys) {
        String yaml = "metastores: {prod: {url: '%s', user: %s, password: %s, %s}}"
                .formatted(
                        database.server().url(database.name()), database.serviceUser(), FenceDatabase.PASSWORD, keys);
        return Databases.open(
                Configured.firstMetastore(ConfigFile.read(Path.of(Stack.file(yaml)), Map.of())), SystemTicker.INSTANCE);
    }
}
