package io.lockwatch.core.watch;

import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Watches one source. It owns no thread: one caller calls {@link #step} again and again. */
public final class Watcher {
    /** The pause is in milliseconds, for a lock whose release has failed that many times in a row. */
    public record Pacing(Duration pollInterval, IntToLongFunction pauseAfterFailures) {}

    /** A step stops reviewing after this many milliseconds, so that news in the inbox is not kept waiting. */
    private static final long STEP_LENGTH = 10;

    static final long JOURNAL_RETRY = 1_000;
    /** No release can happen during a read, so a large table is read in parts. */
    private static final int READ_AT_ONCE = 2_000;

    private final Board board;
    private final SourceHealth health;
    private final Source source;
    private final Ticker ticker;
    private final Journal journal;
    private final Inbox inbox = new Inbox();
    private final PeerIncidents peers = new PeerIncidents();
    private final ReadSchedule schedule;
    private final IncidentReporter reporter;
    private final Releaser releaser;
    private final Reviewer reviewer;
    private final ManualReleases manualReleases;
    private final AtomicLong changesApplied = new AtomicLong();
    private @Nullable Conditions lastConditions;
    private Rules lastRules;
    private boolean triedToRead;
    private volatile boolean ready;

    public Watcher(Board board, Source source, ReleasePool pool, Journal journal, Pacing pacing, Ticker ticker) {
        this.board = board;
        this.source = source;
        this.ticker = ticker;
        health = board.health();
        lastRules = board.rules();
        schedule = new ReadSchedule(pacing.pollInterval(), ticker);
        this.journal = new StepJournal(journal, health);
        reporter = new IncidentReporter(board.rules().source(), this.journal, peers);
        releaser = new Releaser(this.journal, board.budget(), ticker);
        reviewer = new Reviewer(
                board,
                source,
                reporter,
                new WaiterReporter(board, this.journal, ticker),
                releaser,
                pool,
                new FailedReleases(pacing.pauseAfterFailures(), ticker),
                ticker);
        manualReleases = new ManualReleases(board, source, releaser);
        health.witness().onChange(inbox::evidenceChanged);
    }

    public Inbox inbox() {
        return inbox;
    }

    public PeerIncidents peers() {
        return peers;
    }

    /** Whether the source has been read and judged once, or its failure is being reported. */
    public boolean isReady() {
        return ready;
    }

    public boolean isStreaming() {
        return schedule.isStreaming();
    }

    public long changesApplied() {
        return changesApplied.get();
    }

    /** How far the board is behind the database. */
    public Duration lag() {
        return Duration.ofMillis(schedule.lag());
    }

    /** Takes new rules, from any thread. */
    public void adopt(Rules rules) {
        board.adopt(rules);
        inbox.wake();
    }

    /** Takes one of the journal's events from before this process, oldest first. */
    public void recall(Event event) {
        if (event.data().source().equals(board.rules().source())) {
            reporter.recall(event);
            releaser.recall(event);
            source.recall(event);
        }
    }

    /** Does what is due, and returns the milliseconds until more is, unless the inbox gets news first. */
    public long step() {
        Inbox.News news = inbox.take();
        apply(news);
        followRules();
        if (schedule.nextReadAt() <= ticker.millis()) {
            read();
        }
        followConditions();
        for (Inbox.Asked asked : news.releases()) {
            if (!asked.answer().isDone()) {
                asked.answer().complete(releaseByHand(asked.request()));
                followConditions();
            }
        }
        reviewWhatIsDue();
        followConditions();
        long next = Math.min(schedule.nextReadAt(), board.reviews().nextDueAt());
        try {
            journal.sync();
            reporter.reportBlindness(health);
        } catch (IOException e) {
            next = Math.min(next, ticker.millis() + JOURNAL_RETRY);
        }
        ready = true;
        return Math.max(0, next - ticker.millis());
    }

    private ReleaseResult releaseByHand(ReleaseRequest request) {
        ReleaseResult result = manualReleases.release(
                request, new ManualReleases.Reported(peers.holds().of(request.subject()), Optional.empty()));
        if (result instanceof ReleaseResult.Released released) {
            Subject subject = released.transaction() == null ? request.subject() : Subject.of(released.transaction());
            try {
                // Otherwise the next review would find it gone, and blame the housekeeper.
                reporter.clear(
                        subject,
                        zombie -> endedByHand(zombie, request.caller(), released.forced()),
                        health.role() == Role.LEADER);
            } catch (IOException e) {
                board.reviews().add(subject, JOURNAL_RETRY);
            }
        }
        return result;
    }

    private static EventData endedByHand(EventData zombie, String caller, boolean forced) {
        return (forced ? zombie.byForce() : zombie)
                .askedBy(caller)
                .because(caller
                        + (zombie.transaction() == null ? " released it" : " aborted it")
                        + (forced ? " by force." : "."));
    }

    private void apply(Inbox.News news) {
        for (ChangeBatch batch : news.batches()) {
            if (triedToRead && schedule.accept(batch, board.clock().now())) {
                board.apply(batch.changes());
                changesApplied.addAndGet(batch.changes().size());
            }
        }
        board.reviewHostsNow(news.hosts());
    }

    @SuppressWarnings(
            "ReferenceEquality") // The board keeps its rules until they differ, and comparing long lists at each step
    // would cost.
    private void followRules() {
        Rules rules = board.rules();
        if (rules != lastRules) {
            lastRules = rules;
            board.reviewAllNow();
        }
    }

    private void read() {
        triedToRead = true;
        long startedAt = ticker.millis();
        try {
            Optional<Source.RangeReader> ranges = source.rangeReader();
            IdRange part = schedule.allowsParts() && ranges.isPresent()
                    ? board.rangeAfter(schedule.readUpTo(), READ_AT_ONCE)
                    : IdRange.EVERYTHING;
            if (part.isEverything()) {
                board.replaceAll(source.readAll());
            } else {
                board.replace(part, ranges.orElseThrow().read(part));
            }
            schedule.succeeded(part, startedAt);
        } catch (SourceException e) {
            goBlind(e);
        }
    }

    private void goBlind(SourceException cause) {
        health.databaseFailed(cause.getMessage());
        board.clock().suspend(schedule.lastContact());
        schedule.failed();
    }

    /** When something that withholds releases comes or goes, all that is still open gets another look. */
    private void followConditions() {
        Conditions conditions = health.conditions();
        if (health.refusesHeartbeats()) {
            board.clock().suspend(ticker.millis());
        } else if (health.databaseBlindness().isEmpty()) {
            board.clock().resume();
        }
        boolean changed = !conditions.equals(lastConditions);
        if (conditions.role() == Role.LEADER) {
            board.reviews().addNow(peers.toReview(changed));
            if (lastConditions != null && lastConditions.role() == Role.FOLLOWER) {
                schedule.streamEnded();
            }
        }
        if (changed) {
            lastConditions = conditions;
            board.reviewZombiesNow();
            board.reviews().addNow(reporter.zombies());
            board.reviews().addNow(releaser.unsettled());
        }
    }

    private void reviewWhatIsDue() {
        long until = ticker.millis() + STEP_LENGTH;
        List<Subject> due;
        do {
            due = board.reviews().due();
            try {
                reviewer.review(due);
            } catch (SourceException e) {
                goBlind(e);
            }
        } while (!due.isEmpty() && ticker.millis() < until);
    }
}
