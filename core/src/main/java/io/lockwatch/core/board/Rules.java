package io.lockwatch.core.board;

import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import java.util.List;

/**
 * What the operator has configured for one source.
 *
 * @param tables the first that matches a table takes the place of the mode and the policy
 */
public record Rules(
        String source,
        Mode mode,
        Policy policy,
        List<String> protect,
        List<String> releaseOverdue,
        List<TableRule> tables) {
    public boolean enforcesAnywhere() {
        return mode == Mode.ENFORCE || tables.stream().anyMatch(rule -> rule.mode() == Mode.ENFORCE);
    }

    /** Whether locks could be released under these, and something that held releases back in the earlier ones is gone. */
    public boolean lacksAGuardOf(Rules earlier) {
        List<TableRule> guards = earlier.tables.stream()
                .filter(rule -> rule.mode() == Mode.OBSERVE || !rule.policy().equals(earlier.policy))
                .toList();
        return enforcesAnywhere()
                && !(protect.containsAll(earlier.protect)
                        && tables.containsAll(guards)
                        && policy.equals(earlier.policy));
    }
}
