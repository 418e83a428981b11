package io.lockwatch.sql.engine;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hive's time functions, which H2 lacks and charting tools use. They are public because H2 calls them. */
public final class HiveFunctions {
    /** From each function's SQL name to its method here. */
    static final Map<String, String> METHODS =
            Map.of("unix_timestamp", "unixTimestamp", "from_unixtime", "fromUnixtime", "date_format", "dateFormat");

    private HiveFunctions() {}

    public static long unixTimestamp() {
        return System.currentTimeMillis() / 1_000;
    }

    public static @Nullable Long unixTimestamp(@Nullable LocalDateTime time) {
        return time == null ? null : time.toEpochSecond(ZoneOffset.UTC);
    }

    public static @Nullable String fromUnixtime(@Nullable Long seconds) {
        return fromUnixtime(seconds, "yyyy-MM-dd HH:mm:ss");
    }

    public static @Nullable String fromUnixtime(@Nullable Long seconds, @Nullable String pattern) {
        return seconds == null ? null : dateFormat(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC), pattern);
    }

    public static @Nullable String dateFormat(@Nullable LocalDateTime time, @Nullable String pattern) {
        return time == null || pattern == null
                ? null
                : DateTimeFormatter.ofPattern(pattern, Locale.US).format(time.atZone(ZoneOffset.UTC));
    }
}
