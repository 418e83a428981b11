package io.lockwatch.core.board;

import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which locks to list.
 *
 * @param table {@code db.table}, or {@code db} for all in a database; case is ignored
 */
public record LockFilter(@Nullable String table, @Nullable Verdict verdict) {
    public static final LockFilter ALL = new LockFilter(null, null);

    boolean admits(List<Target> targets) {
        return table == null
                || targets.stream()
                        .anyMatch(target ->
                                table.equalsIgnoreCase(target.qualifiedName()) || table.equalsIgnoreCase(target.db()));
    }

    boolean admits(Verdict given) {
        return verdict == null || verdict == given;
    }
}
