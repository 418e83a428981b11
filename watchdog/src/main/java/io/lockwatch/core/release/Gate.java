package io.lockwatch.core.release;

import io.lockwatch.core.locks.Claim;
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
    private final Budget budget;

    public Gate(Mode mode, ProtectedTables protectedTables, Budget budget) {
        this.mode = mode;
        this.protectedTables = protectedTables;
        this.budget = budget;
    }

    /** Of several reasons the most lasting is named: the first in {@link Withheld}'s order. */
    public Optional<Withheld> check(Situation situation, Verdict verdict, Conditions conditions) {
        if (verdict != Verdict.SYSTEM && situation.flaw().isPresent()) {
            return Optional.of(Withheld.UNREADABLE_ROW);
        }
        if (verdict.action() != Action.RELEASE) {
            return Optional.empty();
        }
        if (!(situation.claim() instanceof Claim.OfLock claim)) {
            return Optional.of(Withheld.NEEDS_THRIFT);
        }
        Set<Withheld> reasons = conditions.against(verdict, situation.tables());
        if (claim.lock().targets().stream().anyMatch(protectedTables::covers)) {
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
}
