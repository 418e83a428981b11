package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Verdict;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Acts on one subject's verdict. The board may be stale, so every report and every release follows a fresh read. */
final class Reviewer {
    private static final String RELEASED = "lockwatch released it.";

    /** A waiter that times out asks again at once. The moment in between does not end a long hold. */
    private static final long BETWEEN_WAITERS = 5_000;

    private static final long POD_RETRY = 1_000;

    private final Map<Subject, Long> clearAt = new HashMap<>();
    private final Ticker ticker;
    private final Board board;
    private final Metastore metastore;
    private final LateCalls lateCalls;
    private final IncidentReporter announcer;
    private final Releaser releaser;
    private final Owners owners;
    private final Backoff backoff;

    Reviewer(
            Board board,
            Metastore metastore,
            IncidentReporter announcer,
            Releaser releaser,
            Owners owners,
            Ticker ticker) {
        this.owners = owners;
        this.ticker = ticker;
        this.board = board;
        this.metastore = metastore;
        this.announcer = announcer;
        this.releaser = releaser;
        backoff = new Backoff(ticker);
        lateCalls = new LateCalls(board, metastore);
    }

    void review(Subject subject) throws SourceException, IOException {
        Optional<Assessment> found = board.review(subject);
        if (board.surroundings().databaseBlindness().isPresent()) {
            return;
        }
        boolean unsettled = !isStale() && releaser.unsettled().contains(subject);
        boolean fresh = unsettled || callsForAction(subject, found) || restsOnMoreThanTheStream(subject, found);
        if (fresh) {
            board.replace(subject, metastore.read(subject));
            found = reviewWithTables(subject);
        }
        if (unsettled && releaser.settle(subject, found.map(Assessment::claim)) == Releaser.Outcome.RELEASED) {
            announcer.clear(subject, RELEASED, leads());
        }
        if (found.filter(now -> now.verdict().isZombie() || now.isSettling()).isEmpty()) {
            clear(subject, found);
            return;
        }
        clearAt.remove(subject);
        if (fresh && callsForAction(subject, found)) {
            act(subject, found.orElseThrow());
        }
        if (backoff.remaining(subject) > 0) {
            board.reviewIn(subject, backoff.remaining(subject));
        }
    }

    private boolean restsOnMoreThanTheStream(Subject subject, Optional<Assessment> found) {
        return found.filter(Assessment::turnsOnTables).isPresent() || (leads() && announcer.inherits(subject));
    }

    private Optional<Assessment> reviewWithTables(Subject subject) throws SourceException {
        Optional<Assessment> found = board.review(subject);
        return found.filter(Assessment::needsTableCheck).isPresent() ? lateCalls.review(found.get()) : found;
    }

    private void clear(Subject subject, Optional<Assessment> found) throws IOException {
        backoff.forget(subject);
        // A follower may lack the evidence on which the leader still keeps the same incident open.
        if (isStale() || (found.isPresent() && board.surroundings().conditions().role() == Role.FOLLOWER)) {
            return;
        }
        if (found.filter(this::isStillSilent).isPresent()) {
            return;
        }
        if (found.isPresent()
                && (announcer.hasAnnounced(subject, Verdict.LONG_HOLD)
                        || announcer.hasAnnounced(subject, Verdict.OVERDUE))) {
            long left = clearAt.computeIfAbsent(subject, calm -> ticker.millis() + BETWEEN_WAITERS) - ticker.millis();
            if (left > 0) {
                board.reviewIn(subject, left);
                return;
            }
        }
        announcer.clear(
                subject, found.map(healthy -> healthy.finding().why()).orElseGet(() -> howItWent(subject)), leads());
        clearAt.remove(subject);
    }

    /** Evidence can be lost or withdrawn, and the table is stuck all the same. Only a new heartbeat ends such an incident. */
    private boolean isStillSilent(Assessment calm) {
        return announcer
                .lastReported(calm.claim().subject())
                .filter(zombie -> zombie.verdict() != Verdict.LONG_HOLD && zombie.verdict() != Verdict.OVERDUE)
                .filter(zombie -> !calm.clockIsKnown()
                        || Instant.ofEpochMilli(calm.claim().heartbeat()).equals(zombie.lastHeartbeat()))
                .isPresent();
    }

    private String howItWent(Subject subject) {
        boolean mayLive = announcer
                .lastReported(subject)
                .filter(zombie -> zombie instanceof Lock lock && lock.redisson() == null && lock.txn() == null)
                .filter(zombie -> zombie.verdict() == Verdict.STALLED || zombie.verdict() == Verdict.ABANDONED)
                .isPresent();
        return mayLive
                ? "It is gone. If the metastore's housekeeper timed it out, its holder may still wake and overwrite later commits."
                : "It is gone.";
    }

    /** On a database replica that lags, a lock may only seem to be silent, or gone. */
    private boolean isStale() {
        return board.surroundings().staleness().isPresent();
    }

    private boolean leads() {
        return board.surroundings().conditions().role() == Role.LEADER;
    }

    private boolean callsForAction(Subject subject, Optional<Assessment> found) {
        // A holder that has just died is about to be called dead: nobody needs to hear first that it is silent.
        return found.filter(zombie -> zombie.verdict().isZombie() && !zombie.isSettling() && !zombie.isBrieflyDelayed())
                        // On stale rows a live holder looks silent. A withheld release at least says why it is in
                        // doubt.
                        .filter(zombie -> zombie.withheld() != null || !isStale())
                        .filter(zombie -> announcer.isNews(zombie) || zombie.isReleasable())
                        .isPresent()
                && backoff.remaining(subject) == 0
                && board.surroundings().conditions().role() != Role.FOLLOWER;
    }

    private void act(Subject subject, Assessment zombie) throws IOException, SourceException {
        EventData description = owners.addTo(board.describe(zombie));
        announcer.report(zombie, description);
        if (!zombie.isReleasable()) {
            return;
        }
        // This verdict rests on there being no pod, and a watch whose connection has died would show none either.
        if (zombie.verdict() == Verdict.ABANDONED
                && !board.surroundings().pods().refresh()) {
            board.reviewIn(subject, POD_RETRY);
            return;
        }
        // Finding the owner and writing the report took time, in which a pause, a pod or a commit may have come,
        // or the lease or the fence gone.
        if (reviewWithTables(subject)
                .filter(Assessment::isReleasable)
                .filter(still -> still.verdict() == zombie.verdict())
                .isEmpty()) {
            board.reviewIn(subject, 0);
            return;
        }
        backoff.failed(subject);
        Releaser.Outcome outcome =
                releaser.release(zombie.stored(), description).outcome();
        if (outcome == Releaser.Outcome.RELEASED) {
            board.drop(zombie.claim());
            announcer.clear(subject, RELEASED, leads());
        } else if (outcome == Releaser.Outcome.UNKNOWN) {
            board.reviewIn(subject, 0);
        }
    }
}
