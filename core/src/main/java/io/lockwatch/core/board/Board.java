package io.lockwatch.core.board;

import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TablePattern;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.release.Access;
import io.lockwatch.core.release.Gate;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.release.ProtectedTables;
import io.lockwatch.core.release.ReleaseBudget;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Withheld;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One metastore's locks with their verdicts. One thread updates and reviews; any may list. Nothing here waits for the
 * outside, so a hung database never hangs a reader.
 */
public final class Board {
    /** The least pause before another look while silence does not count, or the journal fails. */
    private static final long RECHECK = 1_000;

    /** A zombie is not told when those before it leave: that would make a change cost as much as the queue is long. */
    private static final long QUEUED_RECHECK = 2_000;

    /** How often the database is asked again about a fence, and about a commit in flight. */
    private static final long FENCE_RECHECK = 5_000;

    private static final long IN_FLIGHT_RECHECK = 250;
    /** A lock grows old enough for a release under every shift by itself. */
    private static final long SHIFT_RECHECK = 60_000;

    private final String source;
    private final Ticker ticker;
    private final SourceHealth surroundings;
    private final DatabaseClock clock;
    private final Policy policy;
    private final Judge judge;
    private final ReleaseBudget budget;
    private final Assessor assessor;
    private final Listings listings;
    private final Views views;
    private final LockTable table = new LockTable();
    private final ReviewQueue agenda = new ReviewQueue();
    private final HostIndex hosts = new HostIndex();
    private final VerdictCache standings = new VerdictCache();
    private final ClockShifts shifts;
    /** The tick up to which every change had been seen. Old rows can arrive late from a database replica, so it has none. */
    private OptionalLong currentAt = OptionalLong.empty();
    /** What that will be once the read under way has reached its last part. */
    private OptionalLong currentAtAfterParts = OptionalLong.empty();

    public Board(Rules rules, Judge.SettleFrom settleFrom, SourceHealth surroundings, Ticker ticker) {
        this.source = rules.source();
        this.ticker = ticker;
        this.surroundings = surroundings;
        clock = new DatabaseClock(ticker);
        shifts = new ClockShifts(rules.access() != Access.THRIFT);
        policy = rules.policy();
        judge = new Judge(rules.policy(), settleFrom);
        budget = new ReleaseBudget(rules.policy().unprovenPerMinute(), ticker);
        Gate gate = new Gate(rules.mode(), new ProtectedTables(rules.protect()), budget, rules.access());
        assessor = new Assessor(
                table,
                clock,
                surroundings,
                judge,
                gate,
                rules.releaseOverdue().stream().map(TablePattern::new).toList(),
                standings,
                shifts);
        views = new Views(source, table, surroundings.pods());
        listings = new Listings(assessor, views);
    }

    public String source() {
        return source;
    }

    public SourceHealth surroundings() {
        return surroundings;
    }

    public Policy policy() {
        return policy;
    }

    public ReleaseBudget budget() {
        return budget;
    }

    public synchronized long now() {
        return clock.now();
    }

    public synchronized void apply(List<Change> changes) {
        reviewSoon(learnShifts(table.apply(changes), 0));
    }

    /** Takes out what has just been released, without waiting for the stream to say so. */
    public synchronized void drop(Claim claim) {
        reviewSoon(table.remove(claim.subject()));
    }

    /** Whether there is a way to release it at all. */
    public boolean canEnd(Claim claim) {
        return assessor.gate().canEnd(claim);
    }

    public synchronized void replaceAll(Snapshot snapshot) {
        noteRead(snapshot);

        Set<Subject> touched = learnShifts(table.replaceAll(snapshot), sinceCurrent());
        currentAt = currentAsOf(snapshot);
        for (Subject subject : touched) {
            // Judged at once, so that the counts are right however long it takes to report each zombie.
            review(subject);
            reviewIn(subject, 0);
        }
    }

    public synchronized void replace(Subject subject, Snapshot snapshot) {
        noteRead(snapshot);
        reviewSoon(learnShifts(table.replace(subject, snapshot), sinceCurrent()));
    }

    public synchronized IdRange rangeAfter(long id, int count) {
        return table.rangeAfter(id, count);
    }

    public synchronized void replace(IdRange range, Snapshot snapshot) throws SourceException {
        noteRead(snapshot);
        reviewSoon(learnShifts(table.replace(range, snapshot), sinceCurrent()));
        Metastore.requireWithinLimit(table.rowCount());
        if (range.isFirst() || snapshot.readOnly()) {
            currentAtAfterParts = currentAsOf(snapshot);
        }
        if (range.isLast() || snapshot.readOnly()) {
            currentAt = currentAtAfterParts;
        }
    }

    public synchronized void suspendSilence(long sinceTick) {
        clock.suspend(sinceTick);
    }

    public synchronized void resumeSilence() {
        clock.resume();
    }

    public synchronized void reviewSoon(Collection<Subject> subjects) {
        subjects.forEach(subject -> reviewIn(subject, 0));
    }

    public synchronized void reviewHostsSoon(Set<String> hostKeys) {
        hostKeys.forEach(host -> hosts.on(host).forEach(subject -> plan(subject, 0, true)));
    }

    /** Tells, as of now, whether a host has a lock or a transaction. */
    public synchronized Predicate<String> hostsWithLocks() {
        return hosts.snapshot();
    }

    public synchronized void reviewZombiesSoon() {
        reviewSoon(standings.zombies());
    }

    public synchronized void reviewIn(Subject subject, long millis) {
        plan(subject, millis, false);
    }

    public synchronized Optional<Subject> nextDue() {
        return agenda.dueBy(ticker.millis());
    }

    public synchronized long nextDueAt() {
        return agenda.nextTick();
    }

    /** Judges a subject, and plans its next review. Empty if it is gone. */
    public synchronized Optional<Assessment> review(Subject subject) {
        agenda.cancel(subject);
        Optional<Claim> claim = table.claim(subject);
        claim.ifPresent(assessor::tellPods);
        Optional<Assessment> found = claim.map(assessor::assess);
        if (found.isPresent()) {
            track(subject, found.get());
        } else {
            hosts.remove(subject);
            standings.remove(subject);
            shifts.forget(subject);
        }
        return found;
    }

    /** Judges a subject anew, with what has just been found of its tables. */
    public synchronized Optional<Assessment> review(Subject subject, TableCheck tables) {
        standings.putTables(subject, tables);
        return review(subject);
    }

    public synchronized EventData describe(Assessment assessment) {
        return views.event(assessment);
    }

    public synchronized <T> T read(Function<Listings, T> query) {
        return query.apply(listings);
    }

    private void noteRead(Snapshot snapshot) {
        clock.adjust(snapshot.clock());
        surroundings.databaseRead(snapshot);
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

    /** Takes the subjects that have changed within the window, and returns those whose verdicts may have. */
    private Set<Subject> learnShifts(Set<Subject> touched, long window) {
        if (!shifts.arePossible()) {
            return touched;
        }
        boolean learned = false;
        for (Subject subject : touched) {
            learned |= table.claim(subject)
                    .map(claim -> shifts.observe(claim, window, clock.now()))
                    .orElse(false);
        }
        if (learned) {
            touched.addAll(table.subjects());
        }
        return touched;
    }

    private void track(Subject subject, Assessment assessment) {
        hosts.put(subject, assessment.claim().host());
        standings.put(assessment);
        long holdsFor = judge.holdsFor(assessment.situation());
        // A death must not queue behind thousands of old zombies that are only being reported.
        boolean urgent = assessment.situation().evidence() instanceof Evidence.Dead
                && (assessment.isSettling() || assessment.isReleasable());
        plan(subject, clock.isSuspended() ? Math.max(holdsFor, RECHECK) : holdsFor, urgent);
        if (assessment.withheld() == Withheld.BUDGET) {
            agenda.plan(subject, budget.refillsAt(), false);
        } else if (assessment.withheld() == Withheld.JOURNAL_FAILED) {
            plan(subject, RECHECK, false);
        } else if (assessment.withheld() == Withheld.CLOCK_SHIFT) {
            plan(subject, SHIFT_RECHECK, false);
        }
        if (assessment.turnsOnTables()) {
            plan(subject, assessment.awaitsLateCall() ? IN_FLIGHT_RECHECK : FENCE_RECHECK, false);
        }
        if (assessment.queued()) {
            plan(subject, QUEUED_RECHECK, false);
        }
    }

    private void plan(Subject subject, long millis, boolean urgent) {
        long now = ticker.millis();
        agenda.plan(subject, millis < Ticker.NEVER - Math.max(0, now) ? now + millis : Ticker.NEVER, urgent);
    }
}
