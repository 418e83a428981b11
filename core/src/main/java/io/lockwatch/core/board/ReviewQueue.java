package io.lockwatch.core.board;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** When each subject is reviewed next, so that nothing ever has to sweep over all locks. For the watcher's thread. */
public final class ReviewQueue {
    private record Entry(long tick, Subject subject, boolean urgent) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return tick == other.tick ? subject.compareTo(other.subject) : Long.compare(tick, other.tick);
        }
    }

    /** So many deaths share a fresh read, a look at their tables and the journal's syncs. */
    private static final int URGENT_BATCH = 128;

    /** A death has to wait for the batch that is under way. */
    private static final int ORDINARY_BATCH = 8;

    private final Ticker ticker;
    private final NavigableSet<Entry> urgent = new TreeSet<>();
    private final NavigableSet<Entry> ordinary = new TreeSet<>();
    private final Map<Subject, Entry> bySubject = new HashMap<>();

    ReviewQueue(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Makes the subject due in that many milliseconds, unless it is due sooner. */
    public void add(Subject subject, long delay) {
        plan(subject, delay, false);
    }

    public void addNow(Collection<Subject> subjects) {
        subjects.forEach(subject -> add(subject, 0));
    }

    /** Once it is due, an urgent subject goes before all ordinary ones. */
    void addUrgent(Subject subject, long delay) {
        plan(subject, delay, true);
    }

    void cancel(Subject subject) {
        Entry planned = bySubject.remove(subject);
        if (planned != null) {
            (planned.urgent() ? urgent : ordinary).remove(planned);
        }
    }

    /** The next subjects that are due: urgent ones alone, if there are any. They stay in the queue until they are judged. */
    public List<Subject> due() {
        long now = ticker.millis();
        boolean isUrgent = firstTick(urgent) <= now;
        int limit = isUrgent ? URGENT_BATCH : ORDINARY_BATCH;
        List<Subject> due = new ArrayList<>();
        for (Entry entry : isUrgent ? urgent : ordinary) {
            if (entry.tick() > now || due.size() == limit) {
                break;
            }
            due.add(entry.subject());
        }
        return due;
    }

    public long nextDueAt() {
        return Math.min(firstTick(urgent), firstTick(ordinary));
    }

    private void plan(Subject subject, long delay, boolean isUrgent) {
        long now = ticker.millis();
        long tick = delay < Ticker.NEVER - Math.max(0, now) ? now + delay : Ticker.NEVER;
        Entry planned = bySubject.get(subject);
        cancel(subject);
        Entry entry = planned == null
                ? new Entry(tick, subject, isUrgent)
                : new Entry(Math.min(tick, planned.tick()), subject, isUrgent || planned.urgent());
        (entry.urgent() ? urgent : ordinary).add(entry);
        bySubject.put(subject, entry);
    }

    private static long firstTick(NavigableSet<Entry> entries) {
        return entries.isEmpty() ? Ticker.NEVER : entries.first().tick();
    }
}
