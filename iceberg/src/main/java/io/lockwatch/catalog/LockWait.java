package io.lockwatch.catalog;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the catalog property {@code lock-wait}. */
final class LockWait {
    static final Duration INTERACTIVE = Duration.ofSeconds(5);
    static final Duration BACKGROUND = Duration.ofSeconds(20);

    private static final Pattern DURATION = Pattern.compile("(\\d{1,6}) ?(ms|s|m|h)");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("ms", ChronoUnit.MILLIS, "s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS);

    private LockWait() {}

    static Duration parse(@Nullable String value) {
        String word = value == null ? "background" : value.strip().toLowerCase(Locale.ROOT);
        if (word.equals("interactive")) {
            return INTERACTIVE;
        }
        if (word.equals("background")) {
            return BACKGROUND;
        }
        Matcher parts = DURATION.matcher(word);
        if (!parts.matches()) {
            throw new IllegalArgumentException("The catalog property lock-wait cannot be '" + value
                    + "'. Set it to interactive (5s), background (20s), or a duration like 500ms, 45s, 10m or 1h.");
        }
        return Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
    }
}
