package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.release.Release;
import io.lockwatch.core.release.ReleaseBudget;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.EventData;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Releases the zombies that a review has found releasable. They share the journal's syncs
 * and a last look at their tables, but each is judged again just before its own compare-and-delete.
 */
final class AutomaticReleases {
    /** Milliseconds within which a release must have begun. A slow database then cannot keep the watcher for long. */
    private static final long START_WITHIN = 2_000;

    /** The witness has been asked, and the watcher goes on meanwhile. */
    private static final long UNTIL_ANSWERED = 100;

    private final Board board;
    private final Releaser releaser;
    private final ReleasePool pool;
    private final IncidentCloser closer;
    private final FailedReleases failures;
    private final Ticker ticker;

    private volatile long startedAt;

    AutomaticReleases(
            Board board,
            Releaser releaser,
            ReleasePool pool,
            IncidentCloser closer,
            FailedReleases failures,
            Ticker ticker) {
        this.board = board;
        this.releaser = releaser;
        this.pool = pool;
        this.closer = closer;
        this.failures = failures;
        this.ticker = ticker;
    }

    static boolean usesBudget(Assessment zombie) {
        return !ReleaseBudget.isFree(zombie.verdict());
    }

    void release(List<Assessment> zombies, Map<Subject, EventData> descriptions) {
        releaseTogether(zombies.stream().filter(zombie -> !usesBudget(zombie)).toList(), descriptions);
        // Side by side, several could each take the last of the budget.
        zombies.stream()
                .filter(AutomaticReleases::usesBudget)
                .forEach(zombie -> releaseTogether(List.of(zombie), descriptions));
    }

    private void releaseTogether(List<Assessment> zombies, Map<Subject, EventData> descriptions) {
        List<Release> releases = new ArrayList<>();
        for (Assessment zombie : zombies) {
            Release release = new Release(
                    zombie.stored(),
                    zombie.leansOnFence(),
                    requireNonNull(descriptions.get(zombie.claim().subject())));
            if (isWorthAnIntent(zombie, release)) {
                releases.add(release);
            }
        }
        if (!releases.isEmpty()) {
            carryOut(releases);
        }
    }

    /** Finding the owner and writing the report took time, so the gate is asked again, from memory. */
    private boolean isWorthAnIntent(Assessment zombie, Release release) {
        Subject subject = release.subject();
        if (!new FreshEvidence(board).confirms(zombie, Duration.ZERO)) {
            board.reviews().add(subject, UNTIL_ANSWERED);
            return false;
        }
        boolean still = isStill(release, board.assessAndSchedule(subject));
        if (!still) {
            board.reviews().add(subject, 0);
        }
        return still;
    }

    /** Since the review a pause, new evidence or a commit may have come, or the lease or the fence may have gone. */
    private Predicate<Release> lookAgain(List<Release> releases, Source source) throws SourceException {
        if (ticker.millis() - startedAt > START_WITHIN) {
            return release -> false;
        }
        // Redis may be slow, and nothing slow may come between the look and the first delete.
        board.health().pause().refresh();
        Map<Subject, TableCheck> tables = new LateCalls(board, source, Source.Look.LAST_CHECK)
                .check(releases.stream().map(Release::judged).toList());
        return release -> {
            if (!release.subject().equals(releases.get(0).subject())) {
                board.health().pause().refresh();
            }
            return isStill(release, board.assess(release.subject(), requireNonNull(tables.get(release.subject()))));
        };
    }

    private static boolean isStill(Release release, Optional<Assessment> now) {
        return now.filter(again -> again.isReleasable()
                        && again.verdict()
                                == release.description().judged().orElseThrow().verdict()
                        && again.leansOnFence() == release.leansOnFence())
                .isPresent();
    }

    private void carryOut(List<Release> releases) {
        // Counted beforehand, so that an exception is a failure too. A subject that is gone is forgotten.
        releases.forEach(release -> failures.add(release.subject()));
        try {
            List<Releaser.Attempt> attempts = releaser.release(releases, this::lookAgain, (all, steps) -> {
                startedAt = ticker.millis();
                return pool.runAll(all, steps);
            });
            for (int i = 0; i < releases.size(); i++) {
                Subject subject = releases.get(i).subject();
                if (attempts.get(i).outcome() == Releaser.Outcome.RELEASED) {
                    board.drop(subject);
                    closer.released(subject);
                } else if (attempts.get(i).outcome() == Releaser.Outcome.UNKNOWN) {
                    board.reviews().add(subject, 0);
                }
            }
        } catch (IOException e) {
            releases.forEach(release -> board.reviews().add(release.subject(), Watcher.JOURNAL_RETRY));
        } finally {
            releases.forEach(
                    release -> board.reviews().add(release.subject(), failures.remainingPause(release.subject())));
        }
    }
}
