package io.lockwatch.core.release;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.core.verdict.Situation;
import io.lockwatch.events.Action;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.Optional;
import java.util.Set;

/** Names the reason why a release must not happen. */
public final class Gate {
    private final Mode mode;
    private final ProtectedTables protectedTables;
    private final ReleaseBudget budget;
    private final Access access;

    public Gate(Mode mode, ProtectedTables protectedTables, ReleaseBudget budget, Access access) {
        this.mode = mode;
        this.protectedTables = protectedTables;
        this.budget = budget;
        this.access = access;
    }

    /** Of several reasons the most lasting is named: the first in {@link Withheld}'s order. */
    public Optional<Withheld> check(Situation situation, Finding finding, Conditions conditions) {
        Claim claim = situation.claim();
        Verdict verdict = finding.verdict();
        if (verdict != Verdict.SYSTEM && situation.flaw().isPresent()) {
            return Optional.of(Withheld.UNREADABLE_ROW);
        }
        if (finding.action() != Action.RELEASE) {
            return Optional.empty();
        }
        if (!canEnd(claim)) {
            return Optional.of(Withheld.NEEDS_THRIFT);
        }
        Set<Withheld> reasons = conditions.against(verdict, situation.tables());
        if (access == Access.THRIFT && (verdict != Verdict.DEAD || claim.mayBeReplication())) {
            reasons.add(Withheld.NOT_ATOMIC);
        }
        if (claim.targets().stream().anyMatch(protectedTables::covers)) {
            reasons.add(Withheld.PROTECTED);
        }
        if (mode != Mode.ENFORCE) {
            reasons.add(Withheld.OBSERVE_MODE);
        }
        if (!budget.allows(verdict)) {
            reasons.add(Withheld.BUDGET);
        }
        return reasons.stream().findFirst();
    }

    /** Deleting a transaction's locks would leave it able to commit. */
    public boolean canEnd(Claim claim) {
        return access != Access.DATABASE || !claim.subject().isTransaction();
    }
}
