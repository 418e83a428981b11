package io.lockwatch.source.hive.capture;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.commits.SwapBatch;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.jdbc.Session;
import io.lockwatch.source.hive.mysql.MySqlDialect;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Reads swaps from a binlog, with the client that Debezium is built on. Debezium itself hides what an audit must know: a
 * change that was logged as a statement, and whether a beat means that the log's end is reached.
 */
final class BinlogSwaps extends BinaryLogClient.AbstractLifecycleListener implements SwapLog {
    private static final int CANNOT_READ_BINLOG = 1236;
    private static final int MARIADB_SENDS_GTIDS = 4;
    private static final int QUEUE_LENGTH = 100;
    private static final Duration BEAT = Duration.ofSeconds(2);
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(10);
    /** To find a GTID, the server reads a file from its beginning. */
    private static final Duration START_LIMIT = Duration.ofSeconds(60);

    private final DatabaseLogin login;
    private final BinlogDecoder decoder;
    private final BlockingQueue<SwapBatch> batches = new ArrayBlockingQueue<>(QUEUE_LENGTH);
    private final Socket socket = new Socket();
    private final Thread reader;
    private volatile Exception ending = new EOFException("the server hung up");
    private volatile long heardAt = System.nanoTime();
    private Duration patience = START_LIMIT;

    private BinlogSwaps(MetastoreSettings metastore, ChangeLog log, BinlogServer server, BinlogPlace start) {
        login = metastore.database();
        decoder = new BinlogDecoder(login.database(), server, start, this::enqueue);
        BinaryLogClient client = clientFrom(start, log);
        reader = new Thread(() -> read(client), "binlog-" + metastore.name());
        reader.setDaemon(true);
    }

    static SwapLog open(MetastoreSettings metastore, ChangeLog log, Optional<String> place)
            throws SourceException, PlaceLost {
        BinlogServer server;
        try (Session session = new Session(MySqlDialect.INSTANCE, metastore.database())) {
            server = session.run(BinlogServer::ask);
        }
        BinlogPlace start = place.isPresent() ? server.locate(BinlogPlace.parse(place.get())) : server.end();
        BinlogSwaps swaps = new BinlogSwaps(metastore, log, server, start);
        swaps.reader.start();
        return swaps;
    }

    @Override
    public Optional<SwapBatch> next(Duration maxWait) throws SourceException, PlaceLost, InterruptedException {
        boolean ended = !reader.isAlive();
        SwapBatch batch = batches.poll(ended ? 0 : maxWait.toMillis(), TimeUnit.MILLISECONDS);
        if (batch != null) {
            patience = SILENCE_LIMIT;
            return Optional.of(batch);
        }
        if (ended && ending instanceof ServerException refusal && refusal.getErrorCode() == CANNOT_READ_BINLOG) {
            throw new PlaceLost(
                    "The binlog no longer has the stored place: it was purged or reset, or a failover dropped its end.");
        }
        if (ended || System.nanoTime() - heardAt > patience.toNanos()) {
            String cause = ended ? login.password().scrub(String.valueOf(ending.getMessage())) : "it fell silent";
            throw new SourceException(SourceException.Kind.UNREACHABLE, "The binlog cannot be read: " + cause);
        }
        return Optional.empty();
    }

    @Override
    public void onCommunicationFailure(BinaryLogClient client, Exception error) {
        ending = error;
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient client, Exception error) {
        decoder.miss();
    }

    /** The client's own way to disconnect waits for a server that may be frozen. */
    @Override
    public void close() {
        reader.interrupt();
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(BinlogSwaps.class).debug("A broken connection did not close cleanly");
        }
    }

    private BinaryLogClient clientFrom(BinlogPlace start, ChangeLog log) {
        BinaryLogClient client = new BinaryLogClient(
                login.host(), login.port(), login.user(), login.password().reveal());
        client.setSocketFactory(() -> socket);
        BinlogTls.protect(client, login.host(), login.options(), log);
        // Of two readers with one id, the server drops the older.
        client.setServerId(ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE));
        client.setMariaDbSlaveCapability(MARIADB_SENDS_GTIDS);
        client.setConnectTimeout(SILENCE_LIMIT.toMillis());
        client.setHeartbeatInterval(BEAT.toMillis());
        // The client would reconnect in the middle of a transaction, and perhaps to another server.
        client.setKeepAlive(false);
        if (start.gtids().isEmpty()) {
            client.setBinlogFilename(start.file());
            client.setBinlogPosition(start.position());
        } else {
            client.setGtidSet(start.gtids());
        }
        EventDeserializer deserializer = new EventDeserializer();
        deserializer.setCompatibilityMode(EventDeserializer.CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY);
        // Most of the log is about other tables.
        for (EventType type : EventType.values()) {
            if (EventType.isRowMutation(type)) {
                EventDataDeserializer<?> rows = deserializer.getEventDataDeserializer(type);
                deserializer.setEventDataDeserializer(
                        type, bytes -> decoder.expectsRows() ? rows.deserialize(bytes) : null);
            }
        }
        client.setEventDeserializer(deserializer);
        client.registerLifecycleListener(this);
        client.registerEventListener(event -> {
            heardAt = System.nanoTime();
            try {
                decoder.accept(event);
            } catch (RuntimeException e) {
                // The client would only log it, and go on.
                decoder.miss();
            }
        });
        return client;
    }

    private void read(BinaryLogClient client) {
        try {
            client.connect();
        } catch (IOException | RuntimeException e) {
            ending = e;
        }
    }

    private void enqueue(SwapBatch batch) {
        try {
            batches.put(batch);
            heardAt = System.nanoTime();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
