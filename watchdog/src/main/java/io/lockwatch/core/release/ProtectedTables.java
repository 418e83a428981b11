package io.lockwatch.core.release;

import io.lockwatch.events.Target;
import io.lockwatch.events.text.Glob;
import java.util.List;

/** The patterns under {@code protect}. */
public final class ProtectedTables {
    private record Rule(Glob whole, Glob database, boolean namesTable) {}

    private final List<Rule> rules;

    public ProtectedTables(List<String> patterns) {
        rules = patterns.stream()
                .map(pattern ->
                        new Rule(new Glob(pattern), new Glob(pattern.split("\\.", 2)[0]), pattern.contains(".")))
                .toList();
    }

    /** A lock on a database covers its protected tables, and a pattern without a table covers a whole database. */
    boolean covers(Target target) {
        return rules.stream()
                .anyMatch(rule -> rule.whole().matches(target.qualifiedName())
                        || ((target.table() == null || !rule.namesTable())
                                && rule.database().matches(target.db())));
    }
}
