package io.lockwatch.core.board;

import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.release.Budget;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.Gate;
import io.lockwatch.core.release.ProtectedTables;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Withheld;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One metastore's locks with their verdicts. One thread updates and reviews; any may list. Nothing here waits for the
 * outside, so a hung database never hangs a reader.
 */
public final class Board {
    /** The least pause before another look while silence does not count, or the journal fails. */
    private static final long RECHECK = 1_000;

    private final String source;
    private final Ticker ticker;
    private final Surroundings surroundings;
    private final DatabaseClock clock;
    private final Judge judge;
    private final Budget budget;
    private final Gate gate;
    private final Views views;
    private final LockTable table = new LockTable();
    private final Agenda agenda = new Agenda();
    private final HostIndex hosts = new HostIndex();
    private final Map<Subject, Integer> zombieSizes = new HashMap<>();

    public Board(Rules rules, Judge.SettleFrom settleFrom, Surroundings surroundings, Ticker ticker) {
        this.source = rules.source();
        this.ticker = ticker;
        this.surroundings = surroundings;
        clock = new DatabaseClock(ticker);
        judge = new Judge(rules.policy(), settleFrom);
        budget = new Budget(rules.policy().unprovenPerMinute(), ticker);
        gate = new Gate(rules.mode(), new ProtectedTables(rules.protect()), budget);
        views = new Views(source, table.graph());
    }

    public String source() {
        return source;
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    public Budget budget() {
        return budget;
    }

    public synchronized long now() {
        return clock.now();
    }

    public synchronized void apply(List<Change> changes) {
        reviewSoon(table.apply(changes));
    }

    public synchronized void replaceAll(Snapshot snapshot) {
        noteRead(snapshot);
        for (Subject subject : table.replaceAll(snapshot)) {
            // Judged at once, so that the counts are right however long it takes to report each zombie.
            review(subject);
            reviewIn(subject, 0);
        }
    }

    public synchronized void replace(Subject subject, Snapshot snapshot) {
        noteRead(snapshot);
        reviewSoon(table.replace(subject, snapshot));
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

    public synchronized void reviewZombiesSoon() {
        reviewSoon(zombieSizes.keySet());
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
        zombieSizes.remove(subject);
        Optional<Assessment> found = table.claim(subject).map(this::assess);
        found.ifPresentOrElse(assessment -> track(subject, assessment), () -> hosts.remove(subject));
        return found;
    }

    public synchronized EventData describe(Assessment assessment) {
        return views.event(assessment);
    }

    public synchronized List<Lock> locks(Slice slice, LockFilter filter) {
        Map<Subject, Assessment> ofTransactions = new HashMap<>();
        return table.locksAfter(slice.afterId())
                .filter(lock -> isIn(slice, table.subjectOf(lock)) && filter.admits(lock))
                .<Lock>mapMulti((lock, listed) -> {
                    Subject subject = table.subjectOf(lock);
                    Assessment assessment = subject.isTransaction()
                            ? ofTransactions.computeIfAbsent(subject, this::assess)
                            : assess(subject);
                    if (filter.admits(assessment)) {
                        listed.accept(views.lock(lock, assessment));
                    }
                })
                .limit(slice.limit())
                .toList();
    }

    public synchronized List<Transaction> transactions(Slice slice) {
        return table.transactionsAfter(slice.afterId())
                .filter(txn -> isIn(slice, Subject.transaction(txn.id())))
                .limit(slice.limit())
                .map(table::claimOf)
                .map(claim -> views.transaction(claim, assess(claim)))
                .toList();
    }

    public synchronized int lockCount() {
        return table.lockCount();
    }

    /** Locks that are zombies, and zombie transactions that have no lock. */
    public synchronized int zombieCount() {
        return zombieSizes.values().stream().mapToInt(Integer::intValue).sum();
    }

    private void noteRead(Snapshot snapshot) {
        clock.adjust(snapshot.clock());
        surroundings.databaseRead(snapshot);
    }

    private void track(Subject subject, Assessment assessment) {
        hosts.put(subject, assessment.claim().host());
        if (assessment.verdict().isZombie()) {
            zombieSizes.put(subject, Math.max(1, assessment.claim().locks().size()));
        }
        long holdsFor = judge.holdsFor(assessment.situation());
        // A death must not queue behind thousands of old zombies that are only being reported.
        boolean urgent = assessment.situation().evidence() instanceof Evidence.Dead
                && (assessment.isSettling() || assessment.isReleasable());
        plan(subject, clock.isSuspended() ? Math.max(holdsFor, RECHECK) : holdsFor, urgent);
        if (assessment.withheld() == Withheld.BUDGET) {
            agenda.plan(subject, budget.refillsAt(), false);
        } else if (assessment.withheld() == Withheld.JOURNAL_FAILED) {
            plan(subject, RECHECK, false);
        }
    }

    private void plan(Subject subject, long millis, boolean urgent) {
        long now = ticker.millis();
        agenda.plan(subject, millis < Ticker.NEVER - Math.max(0, now) ? now + millis : Ticker.NEVER, urgent);
    }

    private boolean isIn(Slice slice, Subject subject) {
        return zombieSizes.containsKey(subject) == slice.zombies();
    }

    private Assessment assess(Subject subject) {
        return assess(table.claim(subject).orElseThrow());
    }

    private Assessment assess(Claim claim) {
        // Asked first: pods that become complete in between must not vouch for evidence from before.
        Conditions conditions = surroundings.conditions();
        Situation situation = new Situation(
                claim,
                surroundings.pods().evidence(claim.host(), claim.heartbeat(), clock),
                clock.now(),
                clock.silenceSince(claim.heartbeat()),
                () -> claim.locks().stream()
                        .anyMatch(lock -> lock.state() == LockState.ACQUIRED
                                && table.graph().hasWaiter(lock)));
        Finding finding = judge.judge(situation);
        return new Assessment(
                situation,
                finding,
                gate.check(situation, finding.verdict(), conditions).orElse(null));
    }
}
