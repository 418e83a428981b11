package io.lockwatch.core.locks;

import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers an answer for each table, so that a lock on thousands of partitions costs one lookup. Any thread may ask. */
public final class TableCache<T> {
    private static final int TABLES_REMEMBERED = 100_000;

    private final Function<Target, T> lookup;
    private final Map<Target, T> answers = new ConcurrentHashMap<>();

    public TableCache(Function<Target, T> lookup) {
        this.lookup = lookup;
    }

    public T get(Target target) {
        Target table = new Target(target.db(), target.table(), null, LockType.UNKNOWN);
        T answer = answers.get(table);
        if (answer == null) {
            // Not computeIfAbsent, in which the watcher could have to wait for a reader.
            answer = lookup.apply(table);
            if (answers.size() >= TABLES_REMEMBERED) {
                answers.clear();
            }
            answers.put(table, answer);
        }
        return answer;
    }
}
