package io.lockwatch.core.release;

import io.lockwatch.events.Target;
import java.util.List;
import java.util.regex.Pattern;

/** The patterns under {@code protect}. {@code *} stands for any text and {@code ?} for one character; case is ignored. */
public final class ProtectedTables {
    private record Rule(Pattern whole, Pattern database, boolean namesTable) {}

    private final List<Rule> rules;

    public ProtectedTables(List<String> patterns) {
        rules = patterns.stream()
                .map(pattern -> new Rule(glob(pattern), glob(pattern.split("\\.", 2)[0]), pattern.contains(".")))
                .toList();
    }

    /** A lock on a database covers its protected tables, and a pattern without a table covers a whole database. */
    boolean covers(Target target) {
        return rules.stream()
                .anyMatch(rule -> rule.whole().matcher(target.qualifiedName()).matches()
                        || ((target.table() == null || !rule.namesTable())
                                && rule.database().matcher(target.db()).matches()));
    }

    private static Pattern glob(String pattern) {
        String regex = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }
}
