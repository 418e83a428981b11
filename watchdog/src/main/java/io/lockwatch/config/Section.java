package io.lockwatch.config;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A mapping with a fixed set of keys, in any letter case. */
final class Section {
    private final Value whole;
    private final Map<String, Value> values = new HashMap<>();

    Section(Value whole, String... keys) {
        this.whole = whole;
        List<String> known = List.of(keys);
        whole.entries().forEach((written, value) -> {
            String key = written.toLowerCase(Locale.ROOT);
            if (!known.contains(key)) {
                // "password:x" without a space is a key, too.
                Value culprit = written.matches("[\\w.-]+") ? value : whole;
                String what =
                        written.matches("[\\w.-]+") ? "is not a known key" : "has a key with no space after its colon";
                throw culprit.error(what + ". Did you mean " + nearest(key, known) + "?");
            }
            if (values.put(key, value) != null) {
                throw value.error("is set twice. Keep one.");
            }
        });
    }

    /** Empty if the key is absent or has no value. */
    Optional<Value> get(String key) {
        return mentioned(key).filter(value -> !value.isBlank());
    }

    /** Present even if the key has no value. */
    Optional<Value> mentioned(String key) {
        return Optional.ofNullable(values.get(key));
    }

    Value require(String key) {
        return get(key).orElseThrow(() -> whole.error("has no " + key + ". Add it."));
    }

    List<Value> list(String key) {
        return get(key).map(Value::items).orElse(List.of());
    }

    Duration duration(String key, Duration least, Duration fallback) {
        return get(key).map(value -> value.duration(least)).orElse(fallback);
    }

    private static String nearest(String key, List<String> known) {
        return Collections.min(
                known,
                Comparator.comparing(
                        candidate -> LevenshteinDistance.getDefaultInstance().apply(key, candidate)));
    }
}
