package io.lockwatch.config;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as the configuration and the flags write them. */
public final class Durations {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,7}) ?(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private static final Instant LATEST = Instant.parse("3000-01-01T00:00:00Z");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        return parts.matches()
                ? Optional.of(Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2)))))
                : Optional.empty();
    }

    /** Reads a time in ISO 8601 with its offset, or a duration before now. */
    public static Optional<Instant> timeOrAgo(String text, Instant now) {
        try {
            return Optional.of(parse(text)
                            .map(now::minus)
                            .orElseGet(() -> OffsetDateTime.parse(text.strip()).toInstant()))
                    .filter(time -> time.isBefore(LATEST))
                    .map(time -> time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
