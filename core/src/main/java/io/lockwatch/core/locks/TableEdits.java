package io.lockwatch.core.locks;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The net change to a {@link LockTable} over some time. Only the latest state of each lock is kept, and a lock that came
 * and went leaves no trace, so this stays small however long nobody takes it.
 */
public final class TableEdits {
    final ById<LockRequest> locks = new ById<>();
    final ById<TxnRow> transactions = new ById<>();
    final ById<StandaloneLock> standalone = new ById<>();
    Optional<HiveVersion> version = Optional.empty();

    /** The net change of both. Neither may be used afterwards. */
    public TableEdits followedBy(TableEdits later) {
        if (size() == 0 && version.isEmpty()) {
            return later;
        }
        locks.append(later.locks);
        transactions.append(later.transactions);
        standalone.append(later.standalone);
        version = later.version.or(() -> version);
        return this;
    }

    int size() {
        return locks.edits.size() + transactions.edits.size() + standalone.edits.size();
    }

    static final class ById<T> {
        private record Edit<T>(
                boolean existedBefore, @Nullable T now) {}

        private final Map<Long, Edit<T>> edits = new HashMap<>();

        void record(long id, boolean existed, @Nullable T now) {
            Edit<T> earlier = edits.get(id);
            boolean existedBefore = earlier == null ? existed : earlier.existedBefore();
            if (existedBefore || now != null) {
                edits.put(id, new Edit<>(existedBefore, now));
            } else {
                edits.remove(id);
            }
        }

        /** The value is null for an id that has gone. */
        void forEach(BiConsumer<Long, @Nullable T> action) {
            edits.forEach((id, edit) -> action.accept(id, edit.now()));
        }

        private void append(ById<T> later) {
            later.edits.forEach((id, edit) -> record(id, edit.existedBefore(), edit.now()));
        }
    }
}
