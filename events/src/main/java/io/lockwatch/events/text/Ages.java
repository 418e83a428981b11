package io.lockwatch.events.text;

import java.time.Duration;

/** Lengths of time for people. */
public final class Ages {
    private Ages() {}

    /** The two largest units, as in {@code 17d 3h}. */
    public static String of(long millis) {
        Duration age = Duration.ofMillis(Math.max(0, millis));
        if (age.toDays() > 0) {
            return pair(age.toDays(), "d", age.toHoursPart(), "h");
        }
        if (age.toHours() > 0) {
            return pair(age.toHours(), "h", age.toMinutesPart(), "m");
        }
        if (age.toMinutes() > 0) {
            return pair(age.toMinutes(), "m", age.toSecondsPart(), "s");
        }
        return age.toSeconds() + "s";
    }

    private static String pair(long large, String largeUnit, int small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : " " + small + smallUnit);
    }
}
