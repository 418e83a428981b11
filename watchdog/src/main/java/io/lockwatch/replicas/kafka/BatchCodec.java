package io.lockwatch.replicas.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.events.EventJson;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes and reads the records of the changes topic, one batch of changes in each. */
final class BatchCodec {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON =
            EventJson.mapper().addMixIn(Change.class, ChangeNames.class).addMixIn(LockRow.class, OmitNullCatalog.class);

    private record Envelope(int format, @Nullable ChangeBatch batch) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Change.PutLock.class, name = "put-lock"),
        @JsonSubTypes.Type(value = Change.DropLock.class, name = "drop-lock"),
        @JsonSubTypes.Type(value = Change.PutTxn.class, name = "put-txn"),
        @JsonSubTypes.Type(value = Change.DropTxn.class, name = "drop-txn")
    })
    private interface ChangeNames {}

    interface OmitNullCatalog {
        @JsonInclude(JsonInclude.Include.NON_NULL)
        String catalog();
    }

    private BatchCodec() {}

    static String encode(ChangeBatch batch) {
        try {
            return JSON.writeValueAsString(new Envelope(FORMAT, batch));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Empty unless it is a complete batch in this format. The watcher then notices a gap, and reads the tables instead.
     */
    static Optional<ChangeBatch> decode(@Nullable String record) {
        try {
            return Optional.ofNullable(JSON.readValue(requireNonNullElse(record, "null"), Envelope.class))
                    .filter(envelope -> envelope.format() == FORMAT)
                    .map(Envelope::batch)
                    .filter(BatchCodec::isComplete);
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    private static boolean isComplete(ChangeBatch batch) {
        return present(batch.source(), batch.stream(), batch.changes())
                && batch.changes().stream().allMatch(BatchCodec::isComplete);
    }

    private static boolean isComplete(Change change) {
        if (change instanceof Change.PutLock put) {
            LockRow row = put.row();
            return present(row) && present(row.db(), row.state(), row.type(), row.user(), row.host());
        }
        if (change instanceof Change.PutTxn put) {
            return present(put.row()) && present(put.row().user(), put.row().host());
        }
        return present(change);
    }

    private static boolean present(Object... values) {
        return Arrays.stream(values).allMatch(Objects::nonNull);
    }
}
