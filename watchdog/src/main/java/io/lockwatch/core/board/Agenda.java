package io.lockwatch.core.board;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** When each subject is looked at next, so that nothing ever sweeps over all locks. */
final class Agenda {
    private record Entry(long tick, Subject subject) {}

    private final NavigableSet<Entry> entries =
            new TreeSet<>(Comparator.comparingLong(Entry::tick).thenComparing(Entry::subject));
    private final Map<Subject, Entry> bySubject = new HashMap<>();

    /** Makes the subject due at that tick, unless it is due sooner. */
    void plan(Subject subject, long tick) {
        Entry planned = bySubject.get(subject);
        if (planned == null || tick < planned.tick()) {
            cancel(subject);
            Entry entry = new Entry(tick, subject);
            entries.add(entry);
            bySubject.put(subject, entry);
        }
    }

    void cancel(Subject subject) {
        Entry planned = bySubject.remove(subject);
        if (planned != null) {
            entries.remove(planned);
        }
    }

    Optional<Subject> dueBy(long tick) {
        return nextTick() <= tick ? Optional.of(entries.first().subject()) : Optional.empty();
    }

    long nextTick() {
        return entries.isEmpty() ? Ticker.NEVER : entries.first().tick();
    }
}
