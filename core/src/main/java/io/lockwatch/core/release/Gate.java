package io.lockwatch.core.release;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TablePatterns;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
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
    private final TablePatterns protectedTables;
    private final ReleaseBudget budget;
    private final Source source;

    public Gate(Mode mode, TablePatterns protectedTables, ReleaseBudget budget, Source source) {
        this.mode = mode;
        this.protectedTables = protectedTables;
        this.budget = budget;
        this.source = source;
    }

    /** If there are several reasons, it names the most lasting one, which is the first in {@link Withheld}'s order. */
    public Optional<Withheld> check(Situation situation, Finding finding, Conditions conditions) {
        Claim claim = situation.claim();
        Verdict verdict = finding.verdict();
        if (!claim.isSystem() && situation.flaw().isPresent()) {
            return Optional.of(Withheld.UNREADABLE_ROW);
        }
        if (finding.action() != Action.RELEASE) {
            return Optional.empty();
        }
        ReleaseMethod method = source.releaseMethod(claim);
        if (method instanceof ReleaseMethod.Impossible impossible) {
            return Optional.of(impossible.reason());
        }
        Set<Withheld> reasons = conditions.against(finding, situation.tables());
        if (method instanceof ReleaseMethod.Possible possible
                && !possible.guarded()
                && (verdict != Verdict.DEAD || claim.mayBeReplication())) {
            reasons.add(Withheld.NOT_ATOMIC);
        }
        if (protectedTables.coverAny(claim.targets())) {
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
