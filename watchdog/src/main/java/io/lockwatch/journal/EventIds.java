package io.lockwatch.journal;

import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * Makes and reads event ids, which sort by time. An id is a serial number (epoch milliseconds and a counter), then a
 * random part that keeps two replicas' ids apart.
 */
public final class EventIds {
    private static final Pattern FORM = Pattern.compile("[0-7][0-9a-f]{15}-[0-9a-f]{8}");
    private static final int COUNTER_BITS = 16;

    private EventIds() {}

    public static boolean isValid(String text) {
        return FORM.matcher(text).matches();
    }

    /** The next id. It sorts after the previous one even if the clock has stepped back. The first has "" before it. */
    static String next(String previous, Instant now) {
        long serial = Math.max(previous.isEmpty() ? 0 : serialOf(previous) + 1, now.toEpochMilli() << COUNTER_BITS);
        return HexFormat.of().toHexDigits(serial) + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }

    /** An id that sorts before every real one of that time. */
    public static String before(Instant time) {
        return HexFormat.of().toHexDigits(time.toEpochMilli() << COUNTER_BITS) + "-00000000";
    }

    static Instant timeOf(String id) {
        return Instant.ofEpochMilli(serialOf(id) >> COUNTER_BITS);
    }

    private static long serialOf(String id) {
        return HexFormat.fromHexDigitsToLong(id, 0, 16);
    }
}
