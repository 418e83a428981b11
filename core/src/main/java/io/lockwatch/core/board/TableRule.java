package io.lockwatch.core.board;

import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import org.jspecify.annotations.Nullable;

/**
 * The mode and the policy for some tables.
 *
 * @param match their pattern; null for the top level's settings
 */
public record TableRule(@Nullable String match, Mode mode, Policy policy) {
    /** For a lock that falls under both. It is named after the one that observes, or else the first. */
    TableRule mostCareful(TableRule other) {
        TableRule leading = mode == Mode.ENFORCE && other.mode == Mode.OBSERVE ? other : this;
        return new TableRule(
                leading.match, leading.mode, policy.equals(other.policy) ? policy : policy.mostCareful(other.policy));
    }
}
