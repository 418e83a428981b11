package io.lockwatch.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;

/** The baseline: Debezium's engine on the same binlog, in a JVM of its own. It only counts, and answers each connection with the count. */
public final class BareDebezium {
    private BareDebezium() {}

    public static void main(String[] arguments) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader("""
                name=bare
                topic.prefix=bare
                connector.class=io.debezium.connector.mysql.MySqlConnector
                database.hostname=127.0.0.1
                database.port=%s
                database.user=lockwatch
                database.password=%s
                database.server.id=4711
                database.include.list=hive
                table.include.list=hive.HIVE_LOCKS
                snapshot.mode=no_data
                snapshot.locking.mode=none
                offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
                schema.history.internal=io.debezium.relational.history.MemorySchemaHistory
                schema.history.internal.store.only.captured.tables.ddl=true
                include.schema.changes=false
                poll.interval.ms=10
                statistics.metrics.enabled=false
                """.formatted(arguments[0], arguments[1])));
        AtomicLong changes = new AtomicLong();
        new Thread(DebeziumEngine.create(Connect.class)
                        .using(settings)
                        .notifying((records, committer) -> {
                            changes.addAndGet(records.size());
                            committer.markBatchFinished();
                        })
                        .build())
                .start();
        try (ServerSocket server =
                new ServerSocket(Integer.parseInt(arguments[2]), 0, InetAddress.getLoopbackAddress())) {
            while (!server.isClosed()) {
                try (Socket asker = server.accept()) {
                    asker.getOutputStream().write(Long.toString(changes.get()).getBytes(UTF_8));
                }
            }
        }
    }
}
