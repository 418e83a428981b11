package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Subject;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The incidents of one source that the replicas' shared history shows as open. The leader closes them, whoever opened them. */
public final class PeerIncidents {
    private final Map<Subject, Event> zombies = new HashMap<>();
    private final ReportedHolds holds = new ReportedHolds();
    private @Nullable Event blindness;
    private @Nullable Event recovery;
    private boolean current;
    private boolean changed;

    /** Takes one of the source's events, from any thread. */
    public synchronized void hear(Event event) {
        holds.hear(event);
        Optional<Subject> subject = event.data().judged().map(Subject::of);
        if (subject.isPresent() && event.callsForAPerson()) {
            zombies.merge(
                    subject.get(), event, (first, later) -> stateOf(first).equals(stateOf(later)) ? first : later);
            changed = true;
        } else if (subject.isPresent() && (event.is(EventType.ZOMBIE_CLEARED) || event.is(EventType.RELEASE_DONE))) {
            zombies.remove(subject.get());
        } else if (event.is(EventType.SOURCE_BLIND) || event.is(EventType.SOURCE_RECOVERED)) {
            blindness = event.is(EventType.SOURCE_BLIND) ? event : null;
            // A recovery that merely echoes another replica's has an intent. Echoing those too would never end.

            recovery = event.is(EventType.SOURCE_RECOVERED) && event.data().intent() == null ? event : recovery;
        }
    }

    /** While old history is being read, an incident may look open only because its end has not come yet. */
    public synchronized void setCurrent(boolean isCurrent) {
        changed |= isCurrent != current;
        current = isCurrent;
    }

    ReportedHolds holds() {
        return holds;
    }

    /** Every subject with an open incident, if there is news or {@code all} is set. Otherwise none. */
    synchronized Set<Subject> toReview(boolean all) {
        boolean due = current && (all || changed);
        changed &= !due;
        return due ? Set.copyOf(zombies.keySet()) : Set.of();
    }

    synchronized Optional<EventData> closing(Subject subject) {
        return closing(zombies.get(subject));
    }

    synchronized Optional<EventData> closingOfBlindness() {
        return closing(blindness);
    }

    /** The id of the event with which another replica has ended a blindness that began at that time. */
    synchronized Optional<String> recoveryAfter(Instant since) {
        return Optional.ofNullable(recovery)
                .filter(event -> event.time().isAfter(since))
                .map(Event::id);
    }

    synchronized void forget(Subject subject) {
        zombies.remove(subject);
    }

    synchronized void forgetBlindness() {
        blindness = null;
    }

    private Optional<EventData> closing(@Nullable Event opening) {
        return Optional.ofNullable(opening)
                .filter(open -> current)
                .map(open -> open.data().inherited(open.time()));
    }

    private static Optional<List<Object>> stateOf(Event event) {
        return event.data()
                .judged()
                .map(zombie -> List.of(
                        zombie.verdict(), zombie.action(), zombie.holder().liveness()));
    }
}
