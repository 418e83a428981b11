package io.lockwatch.source.hive.capture;

import static java.util.Objects.requireNonNullElse;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.StopEngineException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.plugin.settings.Secret;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a Debezium engine, from the log's current end until it fails or is closed. */
final class ChangeStream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeStream.class);

    /** An outage of the database fires no callback; only the missing beats show it. */
    private static final long SILENCE_LIMIT = 10_000;

    private static final long START_LIMIT = 60_000;

    private final Ticker ticker;
    private final Secret password;
    private final Consumer<ChangeBatch> sink;
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private volatile long expectedBy;
    private volatile boolean flowed;
    private volatile boolean closed;
    private volatile Optional<String> ending = Optional.empty();

    ChangeStream(String source, DatabaseLogin login, ChangeLog log, Consumer<ChangeBatch> sink, Ticker ticker) {
        this.ticker = ticker;

        password = login.password();
        this.sink = sink;
        expectedBy = ticker.millis() + START_LIMIT;
        engine = DebeziumEngine.create(Connect.class)
                .using(EngineProperties.of(source, login, log))
                .using((success, message, error) -> ended(error))
                .notifying(this::handle)
                .build();
        Thread thread = new Thread(engine, "debezium-" + source);
        thread.setDaemon(true);
        thread.start();
    }

    boolean hasFlowed() {
        return flowed;
    }

    /** Why this stream is of no more use. */
    Optional<String> failure() {
        return ending.or(() -> ticker.millis() > expectedBy ? Optional.of("it fell silent") : Optional.empty());
    }

    @Override
    public void close() {
        closed = true;
        try {
            engine.close();
        } catch (IOException | IllegalStateException e) {
            LOG.debug("The engine had ended already, or is still starting");
        }
    }

    private void handle(
            List<ChangeEvent<SourceRecord, SourceRecord>> records,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        if (closed) {
            // An engine cannot be closed while it starts. This ends one that was too slow for that.
            throw new StopEngineException("closed");
        }
        for (ChangeEvent<SourceRecord, SourceRecord> record : records) {
            expectedBy = ticker.millis() + SILENCE_LIMIT;
            flowed = true;
            sink.accept((ChangeBatch) record.value().value());
            committer.markProcessed(record);
        }
        committer.markBatchFinished();
    }

    private void ended(@Nullable Throwable error) {
        Throwable root = error;
        while (root != null && root.getCause() != null) {
            root = root.getCause();
        }
        String reason = root == null ? "it was stopped" : requireNonNullElse(root.getMessage(), root.toString());
        ending = Optional.of(password.scrub(reason.lines().findFirst().orElse("")));
    }
}
