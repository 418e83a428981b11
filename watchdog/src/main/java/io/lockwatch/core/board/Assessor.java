package io.lockwatch.core.board;

import io.lockwatch.core.locks.BlockingGraph;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.TablePattern;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.Gate;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.events.LockState;
import java.util.List;

/** Gathers what a verdict rests on, and asks the judge and the gate. */
record Assessor(
        LockTable table,
        DatabaseClock clock,
        Surroundings surroundings,
        Judge judge,
        Gate gate,
        List<TablePattern> releaseOverdue,
        Standings standings) {
    Assessment assess(LockRequest lock) {
        return assess(table.claim(table.subjectOf(lock)).orElseThrow());
    }

    Assessment assess(Claim claim) {
        // Asked first: pods that become complete in between must not vouch for evidence from before.
        Conditions conditions = surroundings.conditions();
        BlockingGraph graph = table.graph();
        List<LockRequest> locks = claim.locks();
        Situation situation = new Situation(
                claim,
                surroundings.pods().evidence(claim.host(), claim.heartbeat(), clock),
                clock.now(),
                clock.silenceSince(claim.heartbeat()),
                () -> locks.stream().anyMatch(lock -> lock.state() == LockState.ACQUIRED && graph.hasWaiter(lock)),
                mayGoOverdue(claim),
                standings.tablesOf(claim.subject()));
        Finding finding = judge.judge(situation);
        boolean queued = finding.verdict().isZombie()
                && !locks.isEmpty()
                && locks.stream().allMatch(lock -> graph.blockerOf(lock).isPresent());
        return new Assessment(
                situation,
                finding,
                gate.check(situation, finding.verdict(), conditions).orElse(null),
                queued,
                judge.isOverdueIfFenced(situation));
    }

    private boolean mayGoOverdue(Claim claim) {
        return claim instanceof Claim.OfLock held
                && held.lock().isIcebergCommit()
                && releaseOverdue.stream()
                        .anyMatch(
                                pattern -> pattern.covers(held.lock().targets().get(0)));
    }
}
