package io.lockwatch.core.board;

import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockListener;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.release.ReleaseBudget;
import io.lockwatch.core.source.RowLimit;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.SettleFrom;
import io.lockwatch.events.EventData;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Withheld;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The watcher's working state for one source: its locks, their verdicts, and when each is reviewed next. Only the
 * watcher's thread uses it. Other threads use {@link #readModel}, and so never hold up a release.
 */
public final class Board {
    private final Source source;
    private volatile RuleBook ruleBook;
    private final Ticker ticker;
    private final SourceHealth health;
    private final DatabaseClock clock;
    private final ClockShifts shifts;
    private final ReleaseBudget budget;
    private final Assessor assessor;
    private final Views views;
    private final ReviewQueue reviews;
    private final ReadModel readModel;
    private final LockTable table = new LockTable();
    private final HostIndex hosts = new HostIndex();
    private final VerdictCache verdicts = new VerdictCache();
    private final QueueHistory queues = new QueueHistory();
    private final RecentTimelines timelines = new RecentTimelines();
    /** The tick up to which every change has been seen. Empty on a database replica, where old rows can arrive late. */
    private OptionalLong currentAt = OptionalLong.empty();
    /** What {@link #currentAt} becomes when the read that is under way reaches its last part. */
    private OptionalLong currentAtAfterParts = OptionalLong.empty();

    /** The board asks the source how it judges and releases, but never makes it contact a server. */
    public Board(Rules rules, Source source, SourceHealth health, SettleFrom settleFrom, Ticker ticker) {
        this.source = source;
        ruleBook = new RuleBook(rules);
        this.ticker = ticker;
        this.health = health;
        clock = new DatabaseClock(ticker);
        shifts = new ClockShifts(source.reportsItsClock());
        budget = new ReleaseBudget(() -> rules().policy().unprovenPerMinute(), ticker);
        reviews = new ReviewQueue(ticker);
        assessor = new Assessor(
                table, clock, shifts, health, verdicts, queues, source, () -> ruleBook, budget, settleFrom);
        views = new Views(rules.source(), table);
        readModel = new ReadModel(rules.source(), assessor, hosts, timelines);
        table.listen(new LockListener() {
            @Override
            public void put(LockRequest lock) {
                queues.put(lock, clock.now());
            }

            @Override
            public void removing(LockRequest lock) {
                timelines.add(assessor.timelineOf(lock, Instant.ofEpochMilli(clock.now())));
                queues.remove(lock, table.graph().blockerOf(lock), clock.now());
            }
        });
    }

    public Rules rules() {
        return ruleBook.rules();
    }

    /** Any thread may call this. The new rules hold at once, even for the last check of a release that is under way. */
    public void adopt(Rules rules) {
        if (!rules.equals(rules())) {
            ruleBook = new RuleBook(rules);
        }
    }

    public TableRule ruleFor(Claim claim) {
        return ruleBook.ruleFor(claim);
    }

    public SourceHealth health() {
        return health;
    }

    public ReleaseBudget budget() {
        return budget;
    }

    public DatabaseClock clock() {
        return clock;
    }

    public ReviewQueue reviews() {
        return reviews;
    }

    public ReadModel readModel() {
        return readModel;
    }

    /** Takes changes from the stream. */
    public void apply(List<Change> changes) {
        queueForReview(afterUpdate(table.apply(changes), 0));
    }

    /** Takes out what has just been released, without waiting for the stream to say so. */
    public void drop(Subject subject) {
        reviews.addNow(afterUpdate(table.remove(subject), Ticker.NEVER));
    }

    /** Takes a read of everything. */
    public void replaceAll(Snapshot snapshot) {
        noteRead(snapshot);
        Set<Subject> touched = afterUpdate(table.replaceAll(snapshot), sinceCurrent());
        currentAt = currentAsOf(snapshot);
        queues.noteFirstRead();
        // Judged at once, so that the counts are right however long it takes to report each zombie.
        touched.forEach(this::assessAndSchedule);
        reviews.addNow(touched);
    }

    /** Takes a read of those subjects. */
    public void replace(Set<Subject> subjects, Snapshot snapshot) {
        noteRead(snapshot);
        reviews.addNow(afterUpdate(table.replace(subjects, snapshot), sinceCurrent()));
    }

    /** Takes one part of a read of everything. */
    public void replace(IdRange range, Snapshot snapshot) throws SourceException {
        noteRead(snapshot);
        queueForReview(afterUpdate(table.replace(range, snapshot), sinceCurrent()));
        RowLimit.check(table.rowCount());
        if (range.isFirst() || snapshot.readOnly()) {
            currentAtAfterParts = currentAsOf(snapshot);
        }
        if (range.isLast() || snapshot.readOnly()) {
            currentAt = currentAtAfterParts;
        }
    }

    public IdRange rangeAfter(long id, int count) {
        return table.rangeAfter(id, count);
    }

    /** The transaction that a lock names, if the lock is here and names one. */
    public Optional<Subject> transactionOf(long lockId) {
        return table.find(lockId).filter(lock -> lock.txn() != 0).map(lock -> Subject.transaction(lock.txn()));
    }

    /** New evidence may be a death, so these go before all other reviews. */
    public void reviewHostsNow(Set<String> hostNames) {
        hostNames.forEach(host -> hosts.on(host).forEach(subject -> reviews.addUrgent(subject, 0)));
    }

    public void reviewAllNow() {
        reviews.addNow(table.subjects());
    }

    public void reviewZombiesNow() {
        reviews.addNow(verdicts.zombies());
    }

    /** Asks the judge and the gate about a subject as it is in memory, and plans its next review. Empty if it is gone. */
    public Optional<Assessment> assessAndSchedule(Subject subject) {
        reviews.cancel(subject);
        Optional<Claim> claim = table.claim(subject);
        if (claim.isEmpty()) {
            hosts.remove(subject);
            verdicts.remove(subject);
            shifts.forget(subject);
            return Optional.empty();
        }
        noteSighting(claim.get());
        Assessment assessment = assessor.assess(claim.get());
        hosts.put(subject, assessment.claim().host());
        verdicts.put(assessment);
        planNextReview(subject, assessment);
        return Optional.of(assessment);
    }

    /** Judges a subject again, with what has just been found about its tables. */
    public Optional<Assessment> assessAndSchedule(Subject subject, TableCheck tables, TableKind kind) {
        verdicts.putTables(subject, tables);
        verdicts.putKind(subject, kind);
        return assessAndSchedule(subject);
    }

    /**
     * Judges a subject as the last check does, and plans nothing. Several threads may call it at once, as long as the
     * watcher's own waits for them.
     */
    public Optional<Assessment> assess(Subject subject, TableCheck tables) {
        verdicts.putTables(subject, tables);
        return table.claim(subject).map(assessor::assess);
    }

    public EventData describe(Assessment assessment) {
        return views.event(assessment);
    }

    /** A new subject is judged at once. Until then news of its host would not find it, however long the queue is. */
    private void queueForReview(Set<Subject> touched) {
        touched.stream().filter(subject -> !hosts.contains(subject)).forEach(this::assessAndSchedule);
        reviews.addNow(touched);
    }

    /** That a claim has been seen is evidence too: for the witness, and for whose turn it is. */
    private void noteSighting(Claim claim) {
        assessor.tellWitness(claim);
        for (LockRequest lock : claim.locks()) {
            if (lock.state() == LockState.WAITING) {
                queues.noteTurn(lock, table.graph().blockerOf(lock).isEmpty(), clock.now());
            }
        }
    }

    private void noteRead(Snapshot snapshot) {
        clock.adjust(snapshot.clock());
        health.databaseRead(snapshot);
        shifts.follow(snapshot);
    }

    private static OptionalLong currentAsOf(Snapshot snapshot) {
        return snapshot.readOnly()
                ? OptionalLong.empty()
                : OptionalLong.of(snapshot.clock().askedAt());
    }

    private long sinceCurrent() {
        return currentAt.isPresent() ? ticker.millis() - currentAt.getAsLong() : Ticker.NEVER;
    }

    /**
     * Learns clock shifts from the subjects that changed within the last {@code window} milliseconds, and passes the
     * update on to readers. Returns the subjects whose verdicts may have changed: all, if a shift is new.
     */
    private Set<Subject> afterUpdate(Set<Subject> touched, long window) {
        boolean newShift = false;
        for (Subject subject : shifts.arePossible() ? touched : Set.<Subject>of()) {
            newShift |= table.claim(subject)
                    .filter(claim -> shifts.observe(claim, window, clock.now()))
                    .isPresent();
        }
        readModel.publish(table.takeEdits());
        if (newShift) {
            touched.addAll(table.subjects());
        }
        return touched;
    }

    private void planNextReview(Subject subject, Assessment assessment) {
        long delay = Recheck.after(
                assessment,
                source.judge(assessment.rule().policy()).holdsFor(assessment.situation()),
                clock.isSuspended());
        if (assessment.withheld() == Withheld.BUDGET) {
            delay = Math.min(delay, budget.refillsAt() - ticker.millis());
        }
        if (assessment.isUrgent()) {
            reviews.addUrgent(subject, delay);
        } else {
            reviews.add(subject, delay);
        }
    }
}
