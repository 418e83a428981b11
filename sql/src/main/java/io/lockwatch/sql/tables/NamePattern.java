package io.lockwatch.sql.tables;

import io.lockwatch.events.text.Glob;
import io.lockwatch.sql.rows.Refusal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern for names, with JDBC's {@code %} and {@code _} or with Hive's {@code *} and {@code |}. Case is ignored. */
public final class NamePattern {
    private static final int LONGEST = 256;

    public static final NamePattern ANY = new NamePattern(null);

    private final List<Glob> globs;

    /** A null pattern matches every name. */
    public NamePattern(@Nullable String pattern) {
        String text = pattern == null || pattern.isEmpty() ? "*" : pattern;
        if (text.length() > LONGEST) {
            throw Refusal.Kind.OVER_LIMIT.because("A pattern has at most " + LONGEST + " characters. Shorten it.");
        }
        globs = Stream.of(text.split("\\|"))
                .map(choice -> choice.replaceAll("(?<!\\\\)%", "*")
                        .replaceAll("(?<!\\\\)_", "?")
                        .replace("\\", "")
                        // A run of stars would take the matcher exponential time.
                        .replaceAll("\\*+", "*"))
                .map(Glob::new)
                .toList();
    }

    boolean matches(String name) {
        return globs.stream().anyMatch(glob -> glob.matches(name));
    }
}
