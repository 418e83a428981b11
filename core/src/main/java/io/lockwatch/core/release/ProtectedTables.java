package io.lockwatch.core.release;

import io.lockwatch.core.locks.TablePattern;
import io.lockwatch.events.Target;
import java.util.List;

/** The patterns under {@code protect}. */
public final class ProtectedTables {
    private final List<TablePattern> patterns;

    public ProtectedTables(List<String> patterns) {
        this.patterns = patterns.stream().map(TablePattern::new).toList();
    }

    boolean covers(Target target) {
        return patterns.stream().anyMatch(pattern -> pattern.covers(target));
    }
}
