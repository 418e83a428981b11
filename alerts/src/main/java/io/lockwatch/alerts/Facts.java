package io.lockwatch.alerts;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.text.Ages;
import io.lockwatch.events.text.Printable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the parts of a page together. */
final class Facts {
    private Facts() {}

    static @Nullable String between(@Nullable Instant from, Instant to) {
        return from == null ? null : Ages.of(to.toEpochMilli() - from.toEpochMilli());
    }

    static Map.Entry<String, String> fact(String label, @Nullable String value) {
        return Map.entry(label, requireNonNullElse(value, ""));
    }

    /** The one place where untrusted text loses its line breaks and escape sequences. */
    static Page.Text text(String title, List<Map.Entry<String, String>> facts, List<Page.Step> steps) {
        Map<String, String> stated = new LinkedHashMap<>();
        facts.stream()
                .filter(fact -> !fact.getValue().isEmpty())
                .forEach(fact -> stated.put(fact.getKey(), Printable.of(fact.getValue())));
        return new Page.Text(Printable.of(title), stated, steps, null);
    }
}
