package io.lockwatch.events.text;

import java.util.regex.Pattern;

/** Text from a lock row or a pod, made safe for a terminal or a log line. */
public final class Printable {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Printable() {}

    /** Line breaks, escape sequences and direction marks are shown by their number instead of taking effect. */
    public static String of(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
    }
}
