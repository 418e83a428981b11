package io.lockwatch.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.events.EventJson;
import io.lockwatch.lab.process.LabException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** The figures of one run, the checks that failed, and the targets that were missed. */
final class Report {
    private static final ObjectMapper JSON = EventJson.mapper();

    private final ObjectNode figures = JSON.createObjectNode();
    private final ArrayNode failures = figures.putArray("failures");

    private final ArrayNode missed = figures.putArray("missedTargets");
    private final Path folder;

    /** The figures so far, and the charts, are kept in that folder. */
    Report(Path folder) {
        this.folder = folder;
    }

    static void progress(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
    }

    void add(String section, Map<String, Object> values) {
        figures.set(section, JSON.valueToTree(new TreeMap<>(values)));
        progress(section + ": " + figures.get(section));
        write("figures.json", json());
    }

    void chart(String name, String title, Map<String, Double> values) {
        picture(name, Chart.of(title, values));
    }

    void picture(String name, String svg) {
        write(name + ".svg", svg);
    }

    /** Unlike a check, a target rests on the machine, so missing one fails no run. */
    void target(boolean met, String target) {
        if (!met) {
            missed.add(target);
            progress("Missed: " + target);
            write("figures.json", json());
        }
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

    private void write(String file, String content) {
        LabException.run(
                "Cannot write into " + folder,
                () -> Files.writeString(Files.createDirectories(folder).resolve(file), content));
    }
}
