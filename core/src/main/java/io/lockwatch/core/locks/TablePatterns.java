package io.lockwatch.core.locks;

import io.lockwatch.events.Target;
import java.util.List;

/** A list of patterns, such as those under {@code protect}. */
public final class TablePatterns {
    private final List<TablePattern> patterns;
    private final TableCache<Boolean> covered;

    public TablePatterns(List<String> texts) {
        List<TablePattern> parsed = texts.stream().map(TablePattern::new).toList();
        patterns = parsed;
        covered = new TableCache<>(table -> parsed.stream().anyMatch(pattern -> pattern.covers(table)));
    }

    public boolean coverAny(List<Target> targets) {
        return !patterns.isEmpty() && targets.stream().anyMatch(covered::get);
    }
}
