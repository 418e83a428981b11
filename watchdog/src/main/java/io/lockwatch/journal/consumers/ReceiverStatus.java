package io.lockwatch.journal.consumers;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One receiver in {@code /api/v1/status}.
 *
 * @param retried attempts that failed and were repeated, since the start
 * @param dropped pages that were given up, since the start
 * @param backlog pages that wait to be sent; null for what passes on events and not pages
 */
public record ReceiverStatus(
        String name,
        boolean healthy,
        @Nullable String problem,
        long retried,
        long dropped,
        @Nullable Integer backlog) {
    public ReceiverStatus(
            String name, Optional<String> problem, long retried, long dropped, @Nullable Integer backlog) {
        this(name, problem.isEmpty(), problem.orElse(null), retried, dropped, backlog);
    }
}
