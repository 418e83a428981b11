package io.lockwatch.core.board;

import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which locks to list. Case is ignored.
 *
 * @param table {@code db.table}, or {@code db} for all in a database
 * @param text a part of its id, table, partition, host, user, agent, pod or job
 */
public record LockFilter(
        @Nullable String table,
        @Nullable Verdict verdict,
        @Nullable String text) {
    public static final LockFilter ALL = new LockFilter(null, null, null);

    boolean admits(List<Target> targets) {
        return table == null
                || targets.stream()
                        .anyMatch(target ->
                                table.equalsIgnoreCase(target.qualifiedName()) || table.equalsIgnoreCase(target.db()));
    }

    boolean admits(Verdict given) {
        return verdict == null || verdict == given;
    }

    /** Whether the text is in the lock's own rows. */
    boolean isFoundIn(LockRequest lock) {
        LockRow first = lock.first();
        return isFoundIn(Long.toString(lock.id()))
                || isFoundIn(first.host())
                || isFoundIn(first.user())
                || isFoundIn(first.agent())
                || lock.targets().stream()
                        .anyMatch(target -> isFoundIn(target.qualifiedName()) || isFoundIn(target.partition()));
    }

    boolean isFoundIn(Lock lock) {
        return isFoundIn(lock.id())
                || isFoundIn(lock.holder().host())
                || isFoundIn(lock.holder().agent())
                || namesWorkloadOf(lock.holder());
    }

    /** Whether the text is in what a witness has added. */
    boolean namesWorkloadOf(Holder holder) {
        return isFoundIn(holder.job()) || isFoundIn(holder.podName());
    }

    private boolean isFoundIn(@Nullable String value) {
        return text == null
                || (value != null && value.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT)));
    }
}
