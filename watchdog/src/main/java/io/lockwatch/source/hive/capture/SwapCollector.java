package io.lockwatch.source.hive.capture;

import io.lockwatch.source.hive.commits.Swap;
import io.lockwatch.source.hive.commits.SwapBatch;
import io.lockwatch.source.hive.jdbc.Columns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns the changes of TABLE_PARAMS into swaps, one whole database transaction at a time. It keeps no other key. */
final class SwapCollector {
    private static final String CURRENT = "metadata_location";
    private static final String PREVIOUS = "previous_metadata_location";
    /** Per transaction. No commit comes near it. */
    private static final int ROW_LIMIT = 10_000;

    private record Key(long tableId, String name) {}

    /** A row at the start and the end of the transaction. A row that is not there is empty. */
    private record Edit(String before, String after) {}

    private final String stream;
    private final Consumer<SwapBatch> sink;
    private final Map<Key, Edit> uncommitted = new LinkedHashMap<>();
    private final List<Swap> committed = new ArrayList<>();
    private boolean complete = true;
    private boolean inTransaction;
    private long committedAt;

    SwapCollector(String stream, Consumer<SwapBatch> sink) {
        this.stream = stream;
        this.sink = sink;
    }

    /** Some metastores update a row, and some delete it and insert it again. */
    void collect(@Nullable Struct before, @Nullable Struct after) {
        Struct image = after != null ? after : before;
        if (image == null) {
            return;
        }
        Columns<RuntimeException> row = Batcher.columnsOf(image);
        Key key = new Key(row.number("TBL_ID"), row.text("PARAM_KEY"));
        if (!key.name().equals(CURRENT) && !key.name().equals(PREVIOUS)) {
            return;
        }
        if (uncommitted.size() < ROW_LIMIT) {
            uncommitted.merge(
                    key,
                    new Edit(valueOf(before), valueOf(after)),
                    (first, last) -> new Edit(first.before(), last.after()));
        }
    }

    void begin() {
        inTransaction = true;
    }

    void commit(long at) {
        inTransaction = false;
        if (uncommitted.size() < ROW_LIMIT) {
            uncommitted.forEach(this::addIfSwap);
        } else {
            complete = false;
        }
        uncommitted.clear();
        committedAt = at;
    }

    /** A sign of life with no transaction beside it means that the stream is at the log's end. */
    void flush(boolean beat) {
        if (committedAt == 0 && (!beat || inTransaction)) {
            return;
        }
        sink.accept(new SwapBatch(
                stream, committedAt > 0 ? committedAt : System.currentTimeMillis(), complete, List.copyOf(committed)));
        committed.clear();
        complete = true;
        committedAt = 0;
    }

    private void addIfSwap(Key key, Edit edit) {
        if (key.name().equals(CURRENT)
                && !edit.before().isEmpty()
                && !edit.after().isEmpty()) {
            Edit previous = uncommitted.get(new Key(key.tableId(), PREVIOUS));
            String base = previous == null || previous.before().equals(previous.after()) ? null : previous.after();
            committed.add(new Swap(key.tableId(), edit.before(), edit.after(), base));
        }
    }

    private static String valueOf(@Nullable Struct image) {
        return image == null ? "" : Batcher.columnsOf(image).text("PARAM_VALUE");
    }
}
