package io.lockwatch.journal;

import io.lockwatch.events.Event;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the journal from any thread, while it is being written. */
public final class JournalReader {
    /** How many files count as recent: a month of quiet days, or 128 MiB. */
    private static final int RECENT_SEGMENTS = 32;

    private final Segments segments;

    JournalReader(Segments segments) {
        this.segments = segments;
    }

    /** Up to that many events, oldest first. An empty id reads from the beginning. */
    public List<Event> after(String id, int limit) throws IOException {
        List<Path> files = segments.list();
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < files.size() && events.size() < limit; i++) {
            if (i + 1 == files.size() || Segments.firstIdOf(files.get(i + 1)).compareTo(id) > 0) {
                segments.read(files.get(i), id)
                        .limit((long) limit - events.size())
                        .forEach(events::add);
            }
        }
        return events;
    }

    /** The newest events, oldest first. */
    public List<Event> last(int count) throws IOException {
        List<Path> files = segments.list();
        List<Event> events = new ArrayList<>();
        for (int i = files.size() - 1; i >= 0 && events.size() < count; i--) {
            events.addAll(0, segments.read(files.get(i), "").toList());
        }
        return events.subList(Math.max(0, events.size() - count), events.size());
    }

    /** Replays the events of the newest files to the listener, oldest first. */
    public void recall(Consumer<Event> listener) throws IOException {
        List<Path> files = segments.list();
        for (Path file : files.subList(Math.max(0, files.size() - RECENT_SEGMENTS), files.size())) {
            segments.read(file, "").forEach(listener);
        }
    }

    /** Those of the ids that are in this journal. */
    Set<String> idsAmong(NavigableSet<String> ids) throws IOException {
        Set<String> found = new HashSet<>();
        List<Path> files = segments.list();
        for (int i = 0; i < files.size(); i++) {
            String first = ids.ceiling(Segments.firstIdOf(files.get(i)));
            if (first != null && (i + 1 == files.size() || first.compareTo(Segments.firstIdOf(files.get(i + 1))) < 0)) {
                segments.read(files.get(i), EventIds.before(EventIds.timeOf(first)))
                        .map(Event::id)
                        .filter(ids::contains)
                        .forEach(found::add);
            }
        }
        return found;
    }

    public Tail tail(String afterId) {
        return new Tail(afterId);
    }

    /** Follows the journal for one thread. While nothing is written, it opens no file. */
    public final class Tail {
        private String position;
        private String seenEnd = "";

        private Tail(String position) {
            this.position = position;
        }

        public List<Event> next(int limit) throws IOException {
            List<Path> files = segments.list();
            File newest = files.isEmpty() ? null : files.get(files.size() - 1).toFile();
            String end = newest == null ? "" : newest.getName() + newest.length() + "@" + newest.lastModified();
            if (end.equals(seenEnd)) {
                return List.of();
            }
            List<Event> events = after(position, limit);
            seenEnd = events.size() < limit ? end : "";
            if (!events.isEmpty()) {
                position = events.get(events.size() - 1).id();
            }
            return events;
        }
    }
}
