package io.lockwatch.core.locks;

import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A list of patterns, such as those under {@code protect}. A table is matched against them once, and the answer is kept. */
public final class TablePatterns {
    private static final int TABLES_REMEMBERED = 100_000;

    private final List<TablePattern> patterns;
    private final Map<Target, Boolean> covered = new ConcurrentHashMap<>();

    public TablePatterns(List<String> patterns) {
        this.patterns = patterns.stream().map(TablePattern::new).toList();
    }

    public boolean coverAny(List<Target> targets) {
        return !patterns.isEmpty() && targets.stream().anyMatch(this::cover);
    }

    private boolean cover(Target target) {
        Target table = new Target(target.db(), target.table(), null, LockType.UNKNOWN);
        Boolean answer = covered.get(table);
        if (answer == null) {
            // Not computeIfAbsent, in which the watcher could have to wait for a reader.
            answer = patterns.stream().anyMatch(pattern -> pattern.covers(table));
            if (covered.size() >= TABLES_REMEMBERED) {
                covered.clear();
            }
            covered.put(table, answer);
        }
        return answer;
    }
}
