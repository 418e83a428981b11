package io.lockwatch.core.board;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** When each subject is looked at next, so that nothing ever sweeps over all locks. */
final class ReviewQueue {
    private record Entry(long tick, Subject subject, boolean urgent) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return tick == other.tick ? subject.compareTo(other.subject) : Long.compare(tick, other.tick);
        }
    }

    private final NavigableSet<Entry> urgent = new TreeSet<>();
    private final NavigableSet<Entry> ordinary = new TreeSet<>();
    private final Map<Subject, Entry> bySubject = new HashMap<>();

    /** Makes the subject due at that tick, unless it is due sooner. Once due, an urgent one goes before all others. */
    void plan(Subject subject, long tick, boolean isUrgent) {
        Entry planned = bySubject.get(subject);
        cancel(subject);
        Entry entry = planned == null
                ? new Entry(tick, subject, isUrgent)
                : new Entry(Math.min(tick, planned.tick()), subject, isUrgent || planned.urgent());
        (entry.urgent() ? urgent : ordinary).add(entry);
        bySubject.put(subject, entry);
    }

    void cancel(Subject subject) {
        Entry planned = bySubject.remove(subject);
        if (planned != null) {
            (planned.urgent() ? urgent : ordinary).remove(planned);
        }
    }

    Optional<Subject> dueBy(long tick) {
        NavigableSet<Entry> entries = firstTick(urgent) <= tick ? urgent : ordinary;
        return firstTick(entries) <= tick ? Optional.of(entries.first().subject()) : Optional.empty();
    }

    long nextTick() {
        return Math.min(firstTick(urgent), firstTick(ordinary));
    }

    private static long firstTick(NavigableSet<Entry> entries) {
        return entries.isEmpty() ? Ticker.NEVER : entries.first().tick();
    }
}
