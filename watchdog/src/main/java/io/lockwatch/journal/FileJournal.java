package io.lockwatch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.core.release.Journal;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Appends events to files and syncs each. One process at a time owns a directory. */
public final class FileJournal implements Journal, AutoCloseable {
    private static final long SEGMENT_BYTES = 4 << 20;

    /** How many files a start reads, to learn what is still open. */
    private static final int RECALLED_SEGMENTS = 8;

    private static final Pattern EVENT_ID = Pattern.compile("[0-7][0-9a-f]{15}-[0-9a-f]{8}");

    private final ObjectMapper json = EventJson.mapper();
    private final Segments segments;
    private final Clock clock;
    private final long segmentBytes;
    private final FileChannel ownership;
    private @Nullable Path current;
    private long currentLength;
    private long lastSerial;

    public FileJournal(Path stateDir, Clock clock) throws IOException {
        this(stateDir, clock, SEGMENT_BYTES);
    }

    FileJournal(Path stateDir, Clock clock, long segmentBytes) throws IOException {
        this.clock = clock;
        this.segmentBytes = segmentBytes;
        segments = new Segments(Files.createDirectories(stateDir.resolve("journal")), json);
        ownership = FileChannel.open(stateDir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (ownership.tryLock() == null) {
            ownership.close();
            throw new IOException("another lockwatch is using it");
        }
        List<Path> files = segments.list();
        if (!files.isEmpty()) {
            current = files.get(files.size() - 1);
            currentLength = Segments.wholeLength(Files.readAllBytes(current));
            lastSerial = serialOf(segments.read(current)
                    .map(Event::id)
                    .reduce(Segments.firstIdOf(current), (earlier, later) -> later));
        }
    }

    public static boolean isEventId(String text) {
        return EVENT_ID.matcher(text).matches();
    }

    @Override
    public synchronized Event append(EventType type, EventData data) throws IOException {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        // Ids rise even if the clock steps back, and the random part keeps two replicas' apart.
        lastSerial = Math.max(lastSerial + 1, now.toEpochMilli() << 16);
        HexFormat hex = HexFormat.of();
        Event event = Event.of(
                hex.toHexDigits(lastSerial) + "-"
                        + hex.toHexDigits(ThreadLocalRandom.current().nextInt()),
                now,
                type,
                data);
        if (current == null || currentLength >= segmentBytes) {
            current = segments.startingWith(event.id());
            currentLength = 0;
        }
        write(current, (json.writeValueAsString(event) + "\n").getBytes(UTF_8));
        return event;
    }

    /** Up to that many events, oldest first. An empty id reads from the beginning. */
    public List<Event> after(String id, int limit) throws IOException {
        List<Path> files = segments.list();
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < files.size() && events.size() < limit; i++) {
            if (i + 1 == files.size() || Segments.firstIdOf(files.get(i + 1)).compareTo(id) > 0) {
                segments.read(files.get(i))
                        .filter(event -> event.id().compareTo(id) > 0)
                        .limit((long) limit - events.size())
                        .forEach(events::add);
            }
        }
        return events;
    }

    /** Hands over the recent events, oldest first. */
    public void recall(Consumer<Event> listener) throws IOException {
        List<Path> files = segments.list();
        for (Path file : files.subList(Math.max(0, files.size() - RECALLED_SEGMENTS), files.size())) {
            segments.read(file).forEach(listener);
        }
    }

    @Override
    public void close() throws IOException {
        ownership.close();
    }

    /** The file is opened each time, so that one that has been deleted is not written to unnoticed. */
    private void write(Path segment, byte[] line) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            // Cuts off what a crash or a failed write has left.
            long start = Math.min(currentLength, file.length());
            file.setLength(start);
            file.seek(start);
            file.write(line);
            file.getFD().sync();
            if (start == 0) {
                segments.syncDirectory();
            }
            currentLength = start + line.length;
        }
    }

    private static long serialOf(String id) {
        return HexFormat.fromHexDigitsToLong(id, 0, 16);
    }
}
