package io.lockwatch.core.release;

import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.events.Withheld;
import java.util.EnumSet;
import java.util.Set;

/**
 * What stands in the way of releases from a source, whatever the lock.
 *
 * @param witnessBlind this stops only the releases that rest on a witness's evidence
 */
public record Conditions(Set<Withheld> obstacles, boolean witnessBlind, Role role) {
    public Conditions and(Withheld obstacle) {
        Set<Withheld> more = EnumSet.of(obstacle);
        more.addAll(obstacles);
        return new Conditions(more, witnessBlind, role);
    }

    /** A new set of the reasons that apply to a release with this finding. */
    public Set<Withheld> against(Finding finding, TableCheck tables) {
        Set<Withheld> reasons = EnumSet.noneOf(Withheld.class);
        reasons.addAll(obstacles);
        if (witnessBlind && finding.restsOnWitness()) {
            reasons.add(Withheld.BLIND);
        }
        if (role != Role.LEADER) {
            reasons.add(Withheld.NOT_LEADER);
        }
        tables.obstacle().ifPresent(reasons::add);
        return reasons;
    }
}
