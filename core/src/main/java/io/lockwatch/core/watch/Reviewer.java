package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.EventData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reviews subjects: assess, confirm, report, release. The board may be stale, so every report and every release rests on
 * a fresh read. The subjects of a batch share each question to the source.
 */
final class Reviewer {
    @FunctionalInterface
    private interface Step {
        void run() throws IOException;
    }

    private final Board board;
    private final SourceHealth health;
    private final Source source;
    private final LateCalls lateCalls;
    private final IncidentReporter reporter;
    private final WaiterReporter waiters;
    private final IncidentCloser closer;
    private final Releaser releaser;
    private final FailedReleases failures;
    private final AutomaticReleases releases;
    private final FreshEvidence evidence;

    Reviewer(
            Board board,
            Source source,
            IncidentReporter reporter,
            WaiterReporter waiters,
            Releaser releaser,
            ReleasePool pool,
            FailedReleases failures,
            Ticker ticker) {
        this.board = board;
        this.source = source;
        this.reporter = reporter;
        this.waiters = waiters;
        this.releaser = releaser;
        this.failures = failures;
        health = board.health();
        evidence = new FreshEvidence(board);
        lateCalls = new LateCalls(board, source, Source.Look.REVIEW);
        closer = new IncidentCloser(board, source.judge(board.rules().policy()), reporter, ticker);
        releases = new AutomaticReleases(board, releaser, pool, closer, failures, ticker);
    }

    void review(List<Subject> due) throws SourceException {
        Set<Subject> toConfirm = new LinkedHashSet<>();
        for (Subject subject : due) {
            Optional<Assessment> remembered = board.assessAndSchedule(subject);
            if (health.databaseBlindness().isPresent()) {
                continue;
            }
            if (canSettle(subject) || needsFreshRead(subject, remembered)) {
                toConfirm.add(subject);
            } else {
                journaling(subject, () -> follow(subject, remembered));
            }
            // What is left of the budget decides on those behind it, so they wait for the next batch.
            if (remembered
                    .filter(AutomaticReleases::usesBudget)
                    .filter(Assessment::isReleasable)
                    .isPresent()) {
                break;
            }
        }
        if (!toConfirm.isEmpty()) {
            actOn(toConfirm, confirm(toConfirm));
        }
    }

    /** Reads the subjects again, and assesses those that are really there. */
    private Map<Subject, Assessment> confirm(Set<Subject> subjects) throws SourceException {
        if (subjects.stream().anyMatch(Subject::isTransaction)
                && !health.probe().isDown()) {
            source.transactionTimeout().ifPresent(health::learnTransactionTimeout);
        }
        board.replace(subjects, source.read(subjects));
        Map<Subject, Assessment> found = new LinkedHashMap<>();
        subjects.forEach(subject -> board.assessAndSchedule(subject).ifPresent(now -> found.put(subject, now)));
        lateCalls
                .judgeAgain(found.values().stream()
                        .filter(Assessment::needsTableCheck)
                        .toList())
                .forEach(now -> found.put(now.claim().subject(), now));
        return found;
    }

    private void actOn(Set<Subject> confirmed, Map<Subject, Assessment> found) {
        List<Assessment> zombies = new ArrayList<>();
        for (Subject subject : confirmed) {
            Optional<Assessment> now = Optional.ofNullable(found.get(subject));
            journaling(subject, () -> {
                settle(subject, now);
                if (now.filter(this::callsForAction).isPresent()) {
                    zombies.add(now.orElseThrow());
                } else {
                    follow(subject, now);
                }
            });
        }
        reportAndRelease(zombies);
    }

    private void settle(Subject subject, Optional<Assessment> found) throws IOException {
        // Asked again, since the read may have been the first from a database replica, or from the new primary.
        if (canSettle(subject) && releaser.settle(subject, found.map(Assessment::claim)) == Releaser.Outcome.RELEASED) {
            closer.released(subject);
        }
    }

    private void reportAndRelease(List<Assessment> zombies) {
        Map<Subject, EventData> descriptions = Owners.describe(zombies, board, source);
        List<Assessment> reported = new ArrayList<>();
        for (Assessment zombie : zombies) {
            Subject subject = zombie.claim().subject();
            closer.keepOpen(subject);
            journaling(subject, () -> {
                reporter.report(zombie, requireNonNull(descriptions.get(subject)));
                waiters.forget(subject);
                reported.add(zombie);
            });
        }
        releases.release(reported.stream().filter(Assessment::isReleasable).toList(), descriptions);
    }

    /** For a subject about which there is nothing to report or release now. */
    private void follow(Subject subject, Optional<Assessment> found) throws IOException {
        if (found.filter(now -> now.verdict().isZombie() || now.isSettling()).isEmpty()) {
            failures.forget(subject);
            waiters.forget(subject);
            closer.close(subject, found);
            return;
        }
        closer.keepOpen(subject);
        evidence.askAheadFor(found.orElseThrow());
        reportWaiters(found.orElseThrow());
        retryAfterPause(subject);
    }

    private void journaling(Subject subject, Step step) {
        try {
            step.run();
        } catch (IOException e) {
            board.reviews().add(subject, Watcher.JOURNAL_RETRY);
        }
    }

    /** Only the primary shows what has become of an earlier release. */
    private boolean canSettle(Subject subject) {
        return !health.isStale() && releaser.unsettled().contains(subject);
    }

    private void reportWaiters(Assessment zombie) throws IOException {
        Optional<EventData> incident = reporter.openIncident(zombie.claim().subject());
        if (incident.isPresent() && !reporter.isNews(zombie) && !health.isStale() && health.role() != Role.FOLLOWER) {
            waiters.review(zombie, incident.get());
        }
    }

    private boolean callsForAction(Assessment assessment) {
        // A holder that has just died is about to be called dead: nobody needs to hear first that it is silent.
        boolean decided = assessment.verdict().isZombie() && !assessment.isSettling() && !assessment.isBrieflyDelayed();
        // On stale rows a live holder looks silent. A withheld release at least says why it is in doubt.
        boolean credible = assessment.withheld() != null || !health.isStale();
        return decided
                && credible
                && (reporter.isNews(assessment) || assessment.isReleasable())
                && failures.remainingPause(assessment.claim().subject()) == 0
                && health.role() != Role.FOLLOWER;
    }

    private boolean needsFreshRead(Subject subject, Optional<Assessment> found) {
        // No stream reports a fence or a commit in flight, and another replica's zombie may never have reached this
        // board.
        return found.filter(known -> callsForAction(known) || known.dependsOnTables())
                        .isPresent()
                || (health.role() == Role.LEADER && reporter.inherits(subject));
    }

    private void retryAfterPause(Subject subject) {
        long pause = failures.remainingPause(subject);
        if (pause > 0) {
            board.reviews().add(subject, pause);
        }
    }
}
