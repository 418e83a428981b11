package io.lockwatch.core.board;

import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import java.util.List;

/** What the operator has configured for one source. */
public record Rules(String source, Mode mode, Policy policy, List<String> protect, List<String> releaseOverdue) {}
