package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Verdict;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides when a zombie's incident is really over, and words the reason. */
final class IncidentCloser {
    /** A waiter that times out asks again at once. The moment in between must not end a long hold's incident. */
    private static final long BETWEEN_WAITERS = 5_000;

    private final Board board;
    private final SourceHealth health;
    private final Judge judge;
    private final IncidentReporter reporter;
    private final Ticker ticker;
    private final Map<Subject, Long> closeAt = new HashMap<>();

    IncidentCloser(Board board, Judge judge, IncidentReporter reporter, Ticker ticker) {
        this.board = board;
        this.judge = judge;
        this.reporter = reporter;
        this.ticker = ticker;
        health = board.health();
    }

    void released(Subject subject) throws IOException {
        reporter.clear(subject, Judge.RELEASED, health.role() == Role.LEADER);
    }

    /** The subject is a zombie, or is one again. */
    void keepOpen(Subject subject) {
        closeAt.remove(subject);
    }

    /** The subject is gone, or is no zombie by this assessment. */
    void close(Subject subject, Optional<Assessment> found) throws IOException {
        // On a database replica that lags, a lock may only seem to be gone.
        if (health.isStale() || (found.isPresent() && mustStayOpen(subject, found.get()))) {
            return;
        }
        String reason = found.map(healthy -> healthy.finding().why())
                .or(() -> reporter.lastReport(subject).map(judge::whyGone))
                .orElse(Judge.GONE);
        reporter.clear(subject, reason, health.role() == Role.LEADER);
        closeAt.remove(subject);
    }

    private boolean mustStayOpen(Subject subject, Assessment healthy) {
        // A follower may lack the evidence on which the leader keeps the same incident open.
        if (health.role() == Role.FOLLOWER || isStillSilent(subject, healthy)) {
            return true;
        }
        if (reporter.ownVerdict(subject).filter(IncidentCloser::needsAWaiter).isEmpty()) {
            return false;
        }
        long left = closeAt.computeIfAbsent(subject, unused -> ticker.millis() + BETWEEN_WAITERS) - ticker.millis();
        if (left > 0) {
            board.reviews().add(subject, left);
        }
        return left > 0;
    }

    /** Evidence can be lost or withdrawn while the table stays stuck. Only a new heartbeat ends such an incident. */
    private boolean isStillSilent(Subject subject, Assessment healthy) {
        return reporter.lastReport(subject)
                .flatMap(EventData::judged)
                .filter(zombie -> !needsAWaiter(zombie.verdict()))
                .filter(zombie -> !healthy.clockIsKnown()
                        || Instant.ofEpochMilli(healthy.claim().heartbeat()).equals(zombie.lastHeartbeat()))
                .isPresent();
    }

    private static boolean needsAWaiter(Verdict verdict) {
        return verdict == Verdict.LONG_HOLD || verdict == Verdict.OVERDUE;
    }
}
