package io.lockwatch.source.hive.capture;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.base.QueueProvider;
import io.debezium.pipeline.DataChangeEvent;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's queue, changed to hold a record for each transaction instead of each row. Its poll spins through its last millisecond,
 * and only a full batch ends it early. So polls are long, and one such record fills a batch. Debezium finds this class by its name.
 */
public final class BatchQueue implements QueueProvider<DataChangeEvent> {
    static final String NAME = "lockwatch";
    static final String SOURCE_KEY = "lockwatch.source";

    /** Only a poll brings an error to light. */
    private static final long LONGEST_WAIT = 2_000;

    private final Queue<DataChangeEvent> batches = new ArrayDeque<>();
    private @Nullable Batcher batcher;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void configure(Map<String, ?> properties) {
        batcher = new Batcher(String.valueOf(properties.get(SOURCE_KEY)), String.valueOf(properties.get("name")));
    }

    /** A batch takes the place in the log of the record that ends it. */
    @Override
    public synchronized void enqueue(DataChangeEvent event) {
        SourceRecord record = event.getRecord();
        requireNonNull(batcher)
                .accept(record)
                .ifPresent(batch -> batches.add(new DataChangeEvent(new SourceRecord(
                        record.sourcePartition(), record.sourceOffset(), record.topic(), null, batch))));
        if (!batches.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public synchronized @Nullable DataChangeEvent poll() {
        return batches.poll();
    }

    @Override
    public synchronized int size() {
        return batches.size();
    }

    /** For a connector whose polls have to be short. It may return early, which costs only a poll. */
    @SuppressWarnings("WaitNotInLoop")
    synchronized void awaitBatch() throws InterruptedException {
        if (batches.isEmpty()) {
            wait(LONGEST_WAIT);
        }
    }
}
