package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Waiter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Journals who waits behind a zombie that has been reported: the first waiter at once, and later changes once a minute. */
final class WaiterReporter {
    private static final long INTERVAL = 60_000;

    private record Report(List<Object> waiters, long nextAt) {}

    private final Board board;
    private final Journal journal;
    private final Ticker ticker;
    private final Map<Subject, Report> reports = new HashMap<>();

    WaiterReporter(Board board, Journal journal, Ticker ticker) {
        this.board = board;
        this.journal = journal;
        this.ticker = ticker;
    }

    /** {@code incident} is how the zombie was last reported. */
    void review(Assessment zombie, EventData incident) throws IOException {
        Subject subject = zombie.claim().subject();
        Report last = reports.computeIfAbsent(
                subject,
                unused -> new Report(waitersIn(incident), ticker.millis() + (countIn(incident) > 0 ? INTERVAL : 0)));
        if (last.nextAt() > ticker.millis()) {
            board.reviews().add(subject, last.nextAt() - ticker.millis());
            return;
        }
        EventData now = board.describe(zombie);
        if (!waitersIn(now).equals(last.waiters())) {
            journal.appendUnsynced(
                    EventType.ZOMBIE_WAITERS, incident.owner() == null ? now : now.ownedBy(incident.owner()));
            reports.put(subject, new Report(waitersIn(now), ticker.millis() + INTERVAL));
        }
    }

    /** The subject has just been reported in full, or its incident is over. */
    void forget(Subject subject) {
        reports.remove(subject);
    }

    /** Without their ids: a writer that gives up and asks again is no news. */
    private static List<Object> waitersIn(EventData description) {
        List<Waiter> first = requireNonNullElse(description.waiting(), List.of());
        return List.of(
                countIn(description),
                first.stream()
                        .map(waiter -> List.of(waiter.host(), waiter.user()))
                        .collect(Collectors.toSet()));
    }

    private static int countIn(EventData description) {
        return description.lock() == null ? 0 : description.lock().waiters();
    }
}
