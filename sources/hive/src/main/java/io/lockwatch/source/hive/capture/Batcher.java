package io.lockwatch.source.hive.capture;

import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.source.hive.jdbc.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Turns Debezium's records into batches of whole database transactions. Hive 4 inserts a request under a random id and
 * renames it before it commits, so half a transaction would show a lock that never existed.
 */
final class Batcher {
    /** Keeps a message within Kafka's default size. What is larger is replaced by a request to read again. */
    private static final int CHANGE_LIMIT = 2_000;

    private final String source;
    private final String stream;

    private final List<Change> uncommitted = new ArrayList<>();

    private boolean complete = true;

    private long sequence;
    private long changedAt;

    Batcher(String source, String stream) {
        this.source = source;
        this.stream = stream;
    }

    /** Returns the transaction that this record ends, or a sign of life. */
    Optional<ChangeBatch> accept(SourceRecord record) {
        if (record.topic().startsWith("__debezium-heartbeat")) {
            return Optional.of(batchOf(List.of()));
        }
        if (record.value() instanceof Struct value) {
            if (!record.topic().endsWith(".transaction")) {
                collect(value);
            } else if (value.getString("status").equals("END")) {
                return commit();
            }
        }
        return Optional.empty();
    }

    private void collect(Struct envelope) {
        if (envelope.getString("op").equals("t")) {
            complete = false;
        } else if (uncommitted.size() <= CHANGE_LIMIT) {
            uncommitted.add(change(envelope));
            changedAt = envelope.getStruct("source").getInt64("ts_ms");
        }
    }

    private Optional<ChangeBatch> commit() {
        complete &= uncommitted.size() <= CHANGE_LIMIT;
        List<Change> changes = complete ? List.copyOf(uncommitted) : List.of();
        uncommitted.clear();
        return complete && changes.isEmpty() ? Optional.empty() : Optional.of(batchOf(changes));
    }

    private ChangeBatch batchOf(List<Change> changes) {
        long asOf = changes.isEmpty() ? System.currentTimeMillis() : changedAt;
        ChangeBatch batch = new ChangeBatch(source, stream, sequence++, asOf, complete, changes);
        complete = true;
        return batch;
    }

    private static Columns<RuntimeException> columnsOf(Struct image) {
        return name -> {
            // On PostgreSQL, some are in lower case before Hive 4.0.
            String field = image.schema().field(name) != null ? name : name.toLowerCase(Locale.ROOT);
            return image.schema().field(field) == null ? null : image.getWithoutDefault(field);
        };
    }

    /** A change of the primary key arrives as a delete and an insert. */
    private static Change change(Struct envelope) {
        Struct after = envelope.getStruct("after");
        Columns<RuntimeException> row = columnsOf(after != null ? after : envelope.getStruct("before"));
        if (envelope.getStruct("source").getString("table").equalsIgnoreCase("TXNS")) {
            return after != null && row.text("TXN_STATE").equalsIgnoreCase("o")
                    ? new Change.PutTxn(row.asTransaction())
                    : new Change.DropTxn(row.number("TXN_ID"));
        }
        LockRow lock = row.asLock();
        return after != null ? new Change.PutLock(lock) : new Change.DropLock(lock.id(), lock.part());
    }
}
