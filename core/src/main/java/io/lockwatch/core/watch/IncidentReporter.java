package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.release.Role;
import io.lockwatch.events.Action;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes an event when something becomes true, and none while it stays so. */
final class IncidentReporter {
    private record Announced(@Nullable Withheld withheld, EventData description) {
        Judged judged() {
            return description.judged().orElseThrow();
        }

        /** A zombie that reaches the head of its queue is news too: from then on it is what blocks the others. */
        boolean describes(Assessment zombie) {
            Judged judged = judged();
            return judged.verdict() == zombie.verdict()
                    && judged.action() == zombie.action()
                    && judged.holder().liveness()
                            == zombie.situation().evidence().liveness()
                    && description.queuesBehindAnother() == zombie.queued();
        }
    }

    private final String source;
    private final Journal journal;
    private final PeerIncidents inheritance;
    private final Map<Subject, Announced> zombies = new HashMap<>();

    private Set<String> blindTo = Set.of();
    private Instant blindSince = Instant.MAX;

    IncidentReporter(String source, Journal journal, PeerIncidents inheritance) {
        this.inheritance = inheritance;
        this.source = source;
        this.journal = journal;
    }

    /** Picks up where an earlier process stopped. Give it the journal's events in order. */
    void recall(Event event) {
        if (event.is(EventType.SOURCE_BLIND) || event.is(EventType.SOURCE_RECOVERED)) {
            blindTo = event.is(EventType.SOURCE_BLIND) ? Set.of("something, before the restart") : Set.of();
            blindSince = event.time();
        }
        event.data().judged().ifPresent(judged -> {
            if (event.is(EventType.ZOMBIE_DETECTED)) {
                inheritance.holds().hear(event);
                zombies.put(Subject.of(judged), new Announced(null, event.data()));
            } else if (event.is(EventType.RELEASE_WITHHELD)) {
                zombies.put(Subject.of(judged), new Announced(judged.withheld(), event.data()));
            } else if (event.is(EventType.ZOMBIE_CLEARED)) {
                zombies.remove(Subject.of(judged));
            }
        });
    }

    Set<Subject> zombies() {
        return zombies.keySet();
    }

    boolean hasAnnounced(Subject subject, Verdict verdict) {
        Announced known = zombies.get(subject);
        return known != null && known.judged().verdict() == verdict;
    }

    /** How this replica, or else another, last described a zombie whose incident is still open. */
    Optional<Judged> lastReported(Subject subject) {
        return Optional.ofNullable(zombies.get(subject))
                .map(Announced::description)
                .or(() -> inheritance.closing(subject))
                .flatMap(EventData::judged);
    }

    boolean inherits(Subject subject) {
        return inheritance.closing(subject).isPresent();
    }

    boolean isNews(Assessment zombie) {
        Announced known = zombies.get(zombie.claim().subject());
        return known == null || !known.describes(zombie) || known.withheld() != withheldRelease(zombie);
    }

    void report(Assessment zombie, EventData description) throws IOException {
        Subject subject = zombie.claim().subject();
        Announced known = zombies.get(subject);
        if (known == null || !known.describes(zombie)) {
            inheritance.holds().hear(journal.append(EventType.ZOMBIE_DETECTED, description));
            known = new Announced(null, description);
            zombies.put(subject, known);
        }
        Withheld withheld = withheldRelease(zombie);
        if (withheld != null && withheld != known.withheld()) {
            journal.append(
                    EventType.RELEASE_WITHHELD, description.because("Not released: " + withheld.explanation() + "."));
        }
        zombies.put(subject, new Announced(withheld, description));
        if (description.showsStuckZombie()) {
            // The incident is now this replica's own.
            inheritance.forget(subject);
        }
    }

    /** Every replica clears what it has announced. The leader also clears what others have. */
    void clear(Subject subject, String reason, boolean leads) throws IOException {
        Optional<EventData> own = Optional.ofNullable(zombies.get(subject)).map(Announced::description);
        Optional<EventData> closing = own.filter(EventData::showsStuckZombie)
                .or(() -> inheritance.closing(subject).filter(other -> leads))
                .or(() -> own);
        if (closing.isPresent()) {
            journal.append(EventType.ZOMBIE_CLEARED, closing.get().because(reason));
            zombies.remove(subject);
            inheritance.forget(subject);
        }
    }

    void reportSight(SourceHealth surroundings) throws IOException {
        Map<String, String> reasons = new TreeMap<>();
        surroundings.databaseBlindness().ifPresent(reason -> reasons.put("database", reason));
        surroundings.staleness().ifPresent(reason -> reasons.put("primary", reason));
        surroundings.podBlindness().ifPresent(reason -> reasons.put("pods", reason));
        Optional<String> endedElsewhere = inheritance.recoveryAfter(blindSince).filter(id -> !blindTo.isEmpty());
        if (endedElsewhere.isPresent()) {
            // The incident is shared, and has been resolved. If this replica still has to report, it opens a new one.
            journal.append(
                    EventType.SOURCE_RECOVERED,
                    EventData.about(source, "Another replica can see.").settling(endedElsewhere.get(), null));
            blindTo = Set.of();
        }
        if (!blindTo.containsAll(reasons.keySet())) {
            if (surroundings.conditions().role() == Role.FOLLOWER) {
                // The leader's sight is what counts. A follower's shows in its status.
                return;
            }
            blindSince = journal.append(
                            EventType.SOURCE_BLIND, EventData.about(source, String.join(" ", reasons.values())))
                    .time();
        } else if (reasons.isEmpty()) {
            Optional<EventData> closing = blindTo.isEmpty()
                    ? inheritance
                            .closingOfBlindness()
                            .filter(other -> surroundings.conditions().role() == Role.LEADER)
                    : Optional.of(EventData.about(source, ""));
            if (closing.isPresent()) {
                journal.append(EventType.SOURCE_RECOVERED, closing.get().because("lockwatch can see again."));
                inheritance.forgetBlindness();
            }
        }
        blindTo = reasons.keySet();
    }

    private static @Nullable Withheld withheldRelease(Assessment zombie) {
        return zombie.action() == Action.RELEASE ? zombie.withheld() : null;
    }
}
