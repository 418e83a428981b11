package io.lockwatch.lab.demo;

import java.time.Duration;
import java.util.Locale;

/** Prints the story, each line with the seconds since its beginning. */
public final class Narrator {
    private final long start = System.nanoTime();

    void chapter(String title) {
        System.out.println();
        System.out.println(title);
    }

    void say(String line) {
        System.out.printf(Locale.ROOT, "  %6.1f s  %s%n", (System.nanoTime() - start) / 1e9, line);
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1000.0);
    }
}
