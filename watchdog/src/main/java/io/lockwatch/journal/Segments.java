package io.lockwatch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.events.Event;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journal's files, called segments. Each is named after its first event's id, so the names sort by time. */
final class Segments {
    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
    private static final String SUFFIX = ".jsonl";

    /** How each line begins. The id follows, so lines can be sorted and skipped without being parsed. */
    private static final String BEFORE_ID = "{\"specversion\":\"1.0\",\"id\":\"";

    private static final long COARSEST_TICK_MILLIS = 3_000;

    private record Listing(long changedAt, List<Path> files) {}

    private final Path directory;
    private final ObjectMapper json;
    private final Set<Path> knownDamaged = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Listing listing;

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

    /** Oldest first. Several threads ask ten times a second, so the folder is read only if it has changed. */
    List<Path> list() throws IOException {
        long changedAt = directory.toFile().lastModified();
        Listing known = listing;
        if (known != null && known.changedAt() == changedAt) {
            return known.files();
        }
        // Within one tick of the file system's clock, a second change would leave the same time.
        boolean isSettled = changedAt > 0 && changedAt < System.currentTimeMillis() - COARSEST_TICK_MILLIS;
        try (Stream<Path> all = Files.list(directory)) {
            List<Path> files = all.filter(file -> file.toString().endsWith(SUFFIX) && EventIds.isValid(firstIdOf(file)))
                    .sorted()
                    .toList();
            listing = isSettled ? new Listing(changedAt, files) : null;
            return files;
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

    /** Some events of a file, and the byte at which its whole lines end. */
    record Part(Stream<Event> events, long end) {}

    /** The file's events after an id, each once and in order. A damaged line is skipped. */
    Stream<Event> read(Path segment, String afterId) throws IOException {
        return read(segment, 0, EventFilter.ALL.following(afterId)).events();
    }

    /** The same from one byte on, for the events that the filter admits. */
    Part read(Path segment, long from, EventFilter filter) throws IOException {
        byte[] content;
        long start;
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "r")) {
            long length = file.length();
            start = from <= length ? from : 0;
            content = new byte[Math.toIntExact(length - start)];
            file.seek(start);
            file.readFully(content);
        } catch (FileNotFoundException e) {
            if (Files.exists(segment)) {
                throw e;
            }
            return new Part(Stream.empty(), 0);
        }
        int whole = wholeLength(content);
        String beginning = BEFORE_ID + filter.after();
        return new Part(
                new String(content, 0, whole, UTF_8)
                        .lines()
                        .filter(line -> !line.isBlank()
                                && !(line.startsWith(BEFORE_ID) && line.compareTo(beginning) < 0)
                                && filter.mayAdmit(line))
                        .sorted()
                        .distinct()
                        .flatMap(line -> parse(line, segment))
                        .filter(filter::admits),
                start + whole);
    }

    private Stream<Event> parse(String line, Path segment) {
        try {
            Event event = json.readValue(line, Event.class);
            if (event != null
                    && event.id() != null
                    && EventIds.isValid(event.id())
                    && event.type() != null
                    && event.data() != null) {
                return Stream.of(event);
            }
        } catch (JsonProcessingException e) {
            LOG.debug("Not JSON", e);
        }
        if (knownDamaged.add(segment)) {
            LOG.warn("A line of {} is not an event, and is skipped", segment);
        }
        return Stream.empty();
    }
}
