package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** How each lock was last reported. This outlives the incident, since a person may act on a page long after it was sent. */
final class ReportedHolds {
    private static final int KEPT = 1_000;

    private final Map<Subject, Event> oldestFirst = new LinkedHashMap<>();

    /** Takes any replica's events, in any order and from any thread. */
    synchronized void hear(Event event) {
        Lock lock = event.data().lock();
        if (event.is(EventType.ZOMBIE_DETECTED) && lock != null) {
            Event known = oldestFirst.remove(Subject.of(lock));
            oldestFirst.put(Subject.of(lock), known != null && known.time().isAfter(event.time()) ? known : event);
            if (oldestFirst.size() > KEPT) {
                oldestFirst.remove(oldestFirst.keySet().iterator().next());
            }
        }
    }

    synchronized Optional<Lock> of(Subject subject) {
        return Optional.ofNullable(oldestFirst.get(subject))
                .map(event -> event.data().lock());
    }
}
