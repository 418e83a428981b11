package io.lockwatch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.events.Event;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journal's files. Each is named after its first event, so names sort like ids. */
final class Segments {
    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
    private static final String SUFFIX = ".jsonl";

    private final Path directory;
    private final ObjectMapper json;

    Segments(Path directory, ObjectMapper json) {
        this.directory = directory;
        this.json = json;
    }

    Path startingWith(String eventId) {
        return directory.resolve(eventId + SUFFIX);
    }

    static String firstIdOf(Path segment) {
        return segment.getFileName().toString().replace(SUFFIX, "");
    }

    /** Oldest first. */
    List<Path> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX) && FileJournal.isEventId(firstIdOf(file)))
                    .sorted()
                    .toList();
        }
    }

    /** How many bytes of the file are whole lines. A crash can leave half a line after them. */
    static int wholeLength(byte[] content) {
        int length = content.length;
        while (length > 0 && content[length - 1] != '\n') {
            length--;
        }
        return length;
    }

    /** A damaged line costs its own event and no other. */
    Stream<Event> read(Path segment) throws IOException {
        byte[] content = Files.readAllBytes(segment);
        return new String(content, 0, wholeLength(content), UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .flatMap(line -> parse(line, segment));
    }

    /** A new file survives a power cut only once its directory is synced. */
    void syncDirectory() throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    private Stream<Event> parse(String line, Path segment) {
        try {
            Event event = json.readValue(line, Event.class);
            if (event != null
                    && event.id() != null
                    && FileJournal.isEventId(event.id())
                    && event.type() != null
                    && event.data() != null) {
                return Stream.of(event);
            }
        } catch (JsonProcessingException e) {
            LOG.debug("Not JSON", e);
        }
        LOG.warn("A line of {} is not an event, and is skipped", segment);
        return Stream.empty();
    }
}
