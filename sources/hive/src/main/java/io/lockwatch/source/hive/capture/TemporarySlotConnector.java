package io.lockwatch.source.hive.capture;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.base.QueueProviderService;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.pipeline.DataChangeEvent;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's PostgreSQL connector on a temporary slot, which the server drops with its connection. Debezium's own slot
 * would outlive a killed process, and keep the write-ahead log until the disk is full.
 */
public final class TemporarySlotConnector extends PostgresConnector {
    @Override
    public Class<? extends Task> taskClass() {
        return SlotTask.class;
    }

    /** Debezium makes it by its name. */
    public static final class SlotTask extends PostgresConnectorTask {
        private volatile @Nullable BatchQueue queue;

        @Override
        public List<SourceRecord> doPoll() throws InterruptedException {
            requireNonNull(queue).awaitBatch();
            return super.doPoll();
        }

        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection queries, PostgresSchema schema, PostgresConnectorConfig config) throws SQLException {
            queue = (BatchQueue) config.getServiceRegistry()
                    .getService(QueueProviderService.class)
                    .<DataChangeEvent>getQueueProvider();
            return new OnTemporarySlot(
                    super.buildReplicationConnection(queries, schema, config),
                    config.getConfig().getString("slot.name"));
        }
    }

    private record OnTemporarySlot(ReplicationConnection connection, String slot) implements ReplicationConnection {
        /** Making a slot waits for the transactions that are open. */
        private static final int CREATE_SECONDS = 8;

        @Override
        public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
            try (Statement statement =
                    ((JdbcConnection) connection).connection().createStatement()) {
                statement.setQueryTimeout(CREATE_SECONDS);
                statement.execute("CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT");
                // Debezium looks for its slot once, and makes a lasting one if it finds none. Let that be now.
                connection.initConnection();
                return Optional.empty();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SQLException("it was stopped", e);
            }
        }

        @Override
        public ReplicationStream startStreaming(WalPositionLocator position) throws SQLException, InterruptedException {
            return connection.startStreaming(position);
        }

        @Override
        public ReplicationStream startStreaming(Lsn offset, WalPositionLocator position)
                throws SQLException, InterruptedException {
            return connection.startStreaming(offset, position);
        }

        @Override
        public void initConnection() throws SQLException, InterruptedException {
            connection.initConnection();
        }

        @Override
        public boolean isConnected() throws SQLException {
            return connection.isConnected();
        }

        @Override
        public void reconnect() throws SQLException {
            throw new SQLException("the slot has gone with its connection");
        }

        @Override
        public void close() throws Exception {
            connection.close();
        }
    }
}
