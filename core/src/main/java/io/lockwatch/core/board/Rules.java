package io.lockwatch.core.board;

import io.lockwatch.core.release.Access;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import java.util.List;

/** What the operator has decided for one metastore. */
public record Rules(
        String source, Mode mode, Policy policy, List<String> protect, List<String> releaseOverdue, Access access) {
    /** With the database alone. */
    public Rules(String source, Mode mode, Policy policy, List<String> protect, List<String> releaseOverdue) {
        this(source, mode, policy, protect, releaseOverdue, Access.DATABASE);
    }

    /** With no table under {@code release-overdue}. */
    public Rules(String source, Mode mode, Policy policy, List<String> protect) {
        this(source, mode, policy, protect, List.of());
    }
}
