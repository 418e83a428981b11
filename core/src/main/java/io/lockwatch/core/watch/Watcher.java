package io.lockwatch.core.watch;

import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Watches one source. It owns no thread: one caller calls {@link #step} again and again. */
public final class Watcher {
    /** After this long, a step makes way for news. */
    private static final long STEP_LENGTH = 10;

    private static final long JOURNAL_RETRY = 1_000;
    /** No release can happen during a read, so a large table is read in parts. */
    private static final int READ_AT_ONCE = 2_000;

    private final Board board;
    private final SourceHealth surroundings;
    private final Metastore metastore;
    private final Ticker ticker;
    private final Inbox inbox = new Inbox();
    private final PeerIncidents inheritance = new PeerIncidents();
    private final ReadSchedule schedule;
    private final IncidentReporter announcer;
    private final Releaser releaser;
    private final Reviewer reviewer;
    private final ManualReleases manualReleases;
    private final AtomicLong changesApplied = new AtomicLong();
    private @Nullable Conditions lastConditions;
    private boolean triedToRead;
    private volatile boolean ready;

    public Watcher(
            Board board, Metastore metastore, Journal journal, Owners owners, Duration pollInterval, Ticker ticker) {
        this.board = board;
        this.metastore = metastore;
        this.ticker = ticker;
        surroundings = board.surroundings();
        schedule = new ReadSchedule(pollInterval, ticker);
        Journal watched = noteFailures(journal, surroundings);
        announcer = new IncidentReporter(board.source(), watched, inheritance);
        releaser = new Releaser(metastore, watched, board.budget());
        reviewer = new Reviewer(board, metastore, announcer, releaser, owners, ticker);
        manualReleases = new ManualReleases(board, metastore, releaser, owners);
    }

    public Inbox inbox() {
        return inbox;
    }

    public PeerIncidents inheritance() {
        return inheritance;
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

    /** Takes one of the journal's events from before this process, oldest first. */
    public void recall(Event event) {
        if (event.data().source().equals(board.source())) {
            announcer.recall(event);
            releaser.recall(event);
            metastore.recall(event);
        }
    }

    /** Does what is due, and returns the milliseconds until more is, unless the inbox gets news first. */
    public long step() {
        Inbox.News news = inbox.take();
        apply(news);
        if (schedule.nextReadAt() <= ticker.millis()) {
            read();
        }
        followConditions();
        for (Inbox.Asked asked : news.releases()) {
            if (!asked.answer().isDone()) {
                ReleaseRequest request = asked.request()
                        .meaning(inheritance.holds().of(asked.request().lockId()));
                asked.answer().complete(manualReleases.release(request, Optional.empty()));
                followConditions();
            }
        }
        reviewWhatIsDue();
        followConditions();
        long next = Math.min(schedule.nextReadAt(), board.nextDueAt());
        try {
            announcer.reportSight(surroundings);
        } catch (IOException e) {
            next = Math.min(next, ticker.millis() + JOURNAL_RETRY);
        }
        ready = true;
        return Math.max(0, next - ticker.millis());
    }

    private void apply(Inbox.News news) {
        for (ChangeBatch batch : news.batches()) {
            if (triedToRead && schedule.accept(batch, board.now())) {
                board.apply(batch.changes());
                changesApplied.addAndGet(batch.changes().size());
            }
        }
        board.reviewHostsSoon(news.hosts());
    }

    private void read() {
        triedToRead = true;
        long startedAt = ticker.millis();
        try {
            IdRange part = schedule.allowsParts() && metastore.readsRanges()
                    ? board.rangeAfter(schedule.readUpTo(), READ_AT_ONCE)
                    : IdRange.EVERYTHING;
            if (part.isEverything()) {
                board.replaceAll(metastore.readAll());
            } else {
                board.replace(part, metastore.readRange(part));
            }
            schedule.succeeded(part, startedAt);
        } catch (SourceException e) {
            goBlind(e);
        }
    }

    private void goBlind(SourceException cause) {
        surroundings.databaseFailed(cause.getMessage());
        board.suspendSilence(schedule.lastContact());
        schedule.failed();
    }

    /** When something that withholds releases comes or goes, all that is still open gets another look. */
    private void followConditions() {
        Conditions conditions = surroundings.conditions();
        if (surroundings.refusesHeartbeats()) {
            board.suspendSilence(ticker.millis());
        } else if (surroundings.databaseBlindness().isEmpty()) {
            board.resumeSilence();
        }
        boolean changed = !conditions.equals(lastConditions);
        if (conditions.role() == Role.LEADER) {
            board.reviewSoon(inheritance.toReview(changed));
            if (lastConditions != null && lastConditions.role() == Role.FOLLOWER) {
                schedule.streamEnded();
            }
        }
        if (changed) {
            lastConditions = conditions;
            board.reviewZombiesSoon();
            board.reviewSoon(announcer.zombies());
            board.reviewSoon(releaser.unsettled());
        }
    }

    private void reviewWhatIsDue() {
        long until = ticker.millis() + STEP_LENGTH;
        for (Optional<Subject> due = board.nextDue(); due.isPresent(); due = board.nextDue()) {
            try {
                reviewer.review(due.get());
            } catch (SourceException e) {
                goBlind(e);
            } catch (IOException e) {
                board.reviewIn(due.get(), JOURNAL_RETRY);
            }
            if (ticker.millis() >= until) {
                return;
            }
        }
    }

    private static Journal noteFailures(Journal journal, SourceHealth surroundings) {
        return (type, data) -> {
            try {
                Event event = journal.append(type, data);
                surroundings.journalWritten();
                return event;
            } catch (IOException e) {
                surroundings.journalFailed("The journal cannot be written, so nothing is released: " + e.getMessage());
                throw e;
            }
        };
    }
}
