package io.lockwatch.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lockwatch.alerts.send.Endpoint;
import io.lockwatch.audit.iceberg.Loss;
import io.lockwatch.audit.iceberg.MetadataException;
import io.lockwatch.audit.iceberg.Recovery;
import io.lockwatch.audit.iceberg.Storage;
import io.lockwatch.audit.iceberg.TableSnapshot;
import io.lockwatch.config.ConfigException;
import io.lockwatch.events.text.Printable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description =
                "Says what a lost commit contained, and how to recover it. It reads only the files, and needs no metastore.")
final class AuditCommand extends OneShot {
    /** What {@code --json} prints. */
    record Document(@JsonUnwrapped Loss loss, List<String> recovery) {}

    @Parameters(
            index = "0",
            paramLabel = "OVERWRITTEN",
            description = "The metadata file that was overwritten: a path, s3:// or s3a://.")
    private String overwritten = "";

    @Parameters(index = "1", paramLabel = "SURVIVOR", description = "The one that took its place.")
    private String survivor = "";

    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            description = "An S3-compatible server. The default is AWS_ENDPOINT_URL_S3, then AWS_ENDPOINT_URL.")
    private @Nullable String s3Endpoint;

    @Mixin
    @SuppressWarnings("UnusedVariable") // Every command takes these flags, so that a script can pass the same to all.
    private SourceOptions options = new SourceOptions();

    @Override
    int run() throws IOException {
        try (Storage storage = new Storage(endpoint())) {
            Loss loss = Loss.between(overwritten.strip(), survivor.strip(), storage);
            Document document = new Document(loss, Recovery.stepsFor(loss));
            answer(document, () -> lines(document).map(Printable::of).forEach(out()::println));
            return loss.hasFindings() ? ExitStatus.FINDING : ExitStatus.FINE;
        } catch (MetadataException e) {
            printError(String.valueOf(e.getMessage()));
            return e.isUnreachable() ? ExitStatus.UNREACHABLE : ExitStatus.MISUSE;
        }
    }

    private Optional<URI> endpoint() {
        return Stream.of(s3Endpoint, System.getenv("AWS_ENDPOINT_URL_S3"), System.getenv("AWS_ENDPOINT_URL"))
                .filter(url -> url != null && !url.isBlank())
                .findFirst()
                .map(url -> Endpoint.parse(url)
                        .orElseThrow(() -> new ConfigException(
                                "The S3 endpoint must be a URL that starts with https:// or http://."))
                        .url());
    }

    private static Stream<String> lines(Document document) {
        Loss loss = document.loss();
        List<String> lines =
                new ArrayList<>(List.of("Overwritten: " + loss.overwritten(), "Survivor:    " + loss.survivor(), ""));
        lines.add(loss.hasFindings() ? "The survivor lacks:" : "The survivor lacks nothing.");
        for (TableSnapshot snapshot : loss.snapshots()) {
            lines.add("  snapshot " + snapshot.id() + ": "
                    + requireNonNullElse(snapshot.operation(), "unknown operation") + " at " + snapshot.time());
            lines.add("    " + counts(snapshot));
            snapshot.job().forEach((key, value) -> lines.add("    " + key + " = " + value));
        }
        loss.changes()
                .forEach(change -> lines.add("  " + change.kind() + " " + change.name() + ": was "
                        + requireNonNullElse(change.overwritten(), "absent") + ", is "
                        + requireNonNullElse(change.survivor(), "absent")));
        lines.addAll(loss.notes());
        if (!document.recovery().isEmpty()) {
            lines.addAll(List.of("", "To recover:"));
            document.recovery().forEach(step -> lines.add("  - " + step));
        }
        return lines.stream();
    }

    private static String counts(TableSnapshot snapshot) {
        Map<String, @Nullable Long> counts = new LinkedHashMap<>();
        counts.put("added files", snapshot.addedFiles());
        counts.put("added records", snapshot.addedRecords());
        counts.put("added delete files", snapshot.addedDeleteFiles());
        counts.put("deleted files", snapshot.deletedFiles());
        counts.put("deleted records", snapshot.deletedRecords());
        counts.values().removeIf(Objects::isNull);
        return counts.isEmpty()
                ? "its summary has no counts"
                : counts.entrySet().stream()
                        .map(count -> count.getKey() + ": " + count.getValue())
                        .collect(Collectors.joining(", "));
    }
}
