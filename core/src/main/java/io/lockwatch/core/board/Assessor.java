package io.lockwatch.core.board;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.TablePattern;
import io.lockwatch.core.pods.Heartbeat;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.Gate;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.events.Action;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.List;
import java.util.stream.Stream;

/** Gathers what a verdict rests on, and asks the judge and the gate. */
record Assessor(
        LockTable table,
        DatabaseClock clock,
        SourceHealth surroundings,
        Judge judge,
        Gate gate,
        List<TablePattern> releaseOverdue,
        VerdictCache standings,
        ClockShifts shifts) {
    /** A waiting Iceberg writer asks for its turn at least every 5 s. */
    private static final long POLLING = 10_000;

    Assessment assess(LockRequest lock) {
        return assess(claimOf(lock));
    }

    long shiftOf(LockRequest lock) {
        return shifts.of(claimOf(lock), clock.now()).get(0);
    }

    Assessment assess(Claim stored) {
        // Asked first: pods that become complete in between must not vouch for evidence from before.
        Conditions conditions = surroundings.conditions();
        List<Long> candidates = shifts.of(stored, clock.now());
        Situation situation = situationOf(stored, candidates.get(0));
        Finding finding = judge.judge(situation);
        if (finding.action() == Action.RELEASE && mayRestOnAWrongClock(stored, finding, candidates)) {
            conditions = conditions.and(Withheld.CLOCK_SHIFT);
        }
        boolean queued = finding.verdict().isZombie()
                && !stored.locks().isEmpty()
                && stored.locks().stream()
                        .allMatch(lock -> table.graph().blockerOf(lock).isPresent());
        return new Assessment(
                situation,
                finding,
                gate.check(situation, finding, conditions).orElse(null),
                queued,
                judge.turnsOnFence(situation, finding),
                candidates.get(0),
                shifts.areKnown(),
                conditions);
    }

    /** Passes the claim's heartbeat on, if its time is certain. A Redisson lock has no heartbeat to pass on. */
    void tellPods(Claim stored) {
        if (shifts.isCertain(stored) && !(stored instanceof Claim.OfKey)) {
            Heartbeat heartbeat =
                    heartbeatOf(stored, shifts.of(stored, clock.now()).get(0));
            if (heartbeat.at() <= clock.now() + Situation.FUTURE_TOLERANCE) {
                surroundings.pods().hear(heartbeat, clock);
            }
        }
    }

    /** A proof of death compares seconds, so it needs a known clock. A long silence may be long under every shift. */
    private boolean mayRestOnAWrongClock(Claim stored, Finding finding, List<Long> candidates) {
        return (finding.verdict() == Verdict.DEAD && !shifts.areKnown())
                || candidates.stream()
                        .skip(1)
                        .anyMatch(
                                shift -> judge.judge(situationOf(stored, shift)).action() != Action.RELEASE);
    }

    private Situation situationOf(Claim stored, long shift) {
        Claim claim = stored.movedBy(-shift);
        return new Situation(
                claim,
                surroundings.pods().evidence(heartbeatOf(stored, shift), clock),
                clock.now(),
                clock.silenceSince(claim.heartbeat()),
                surroundings.probe().hasAddress()
                        ? clock.silenceSince(Math.max(claim.heartbeat(), clock.watchedSince()))
                        : 0,
                clock.watchedSince(),
                () -> heldLocksOf(claim).anyMatch(table.graph()::hasWaiter),
                () -> hasPollingWaiter(claim),
                mayGoOverdue(claim),
                standings.tablesOf(claim.subject()));
    }

    private Heartbeat heartbeatOf(Claim stored, long shift) {
        long at = stored.heartbeat() - shift;
        return new Heartbeat(
                stored.host(),
                at,
                shifts.latestTimeOf(stored, at),
                stored instanceof Claim.OfLock single && single.lock().isIcebergCommit());
    }

    private boolean hasPollingWaiter(Claim claim) {
        return heldLocksOf(claim)
                .flatMap(lock -> table.graph().waitersOf(lock).stream())
                .map(table::lock)
                .anyMatch(waiter -> clock.now() - (claimOf(waiter).heartbeat() - shiftOf(waiter)) <= POLLING);
    }

    private static Stream<LockRequest> heldLocksOf(Claim claim) {
        return claim.locks().stream().filter(lock -> lock.state() == LockState.ACQUIRED);
    }

    private Claim claimOf(LockRequest lock) {
        return table.claim(table.subjectOf(lock)).orElseThrow();
    }

    private boolean mayGoOverdue(Claim claim) {
        return claim instanceof Claim.OfLock held
                && held.lock().isIcebergCommit()
                && releaseOverdue.stream()
                        .anyMatch(
                                pattern -> pattern.covers(held.lock().targets().get(0)));
    }
}
