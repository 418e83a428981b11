package io.lockwatch.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.events.EventJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** The figures of one run, and the checks that failed. */
final class Report {
    private static final ObjectMapper JSON = EventJson.mapper();

    private final ObjectNode figures = JSON.createObjectNode();
    private final ArrayNode failures = figures.putArray("failures");

    static void progress(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
    }

    void add(String section, Map<String, Object> values) {
        figures.set(section, JSON.valueToTree(new TreeMap<>(values)));
        progress(section + ": " + figures.get(section));
    }

    void check(boolean holds, String promise) {
        if (!holds) {
            failures.add(promise);
            progress("FAILED: " + promise);
        }
    }

    boolean hasFailures() {
        return !failures.isEmpty();
    }

    String json() {
        return figures.toPrettyString();
    }
}
