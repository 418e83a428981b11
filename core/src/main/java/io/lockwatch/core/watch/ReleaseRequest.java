package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Subject;
import java.util.Optional;

/**
 * A person asks for one lock to be released, or one transaction to be aborted.
 *
 * @param holder the agent that must still hold it. That matters for a lock that keeps its id when it changes hands.
 */
public record ReleaseRequest(Subject subject, String reason, boolean force, String caller, Optional<String> holder) {
    public static final int REASON_LIMIT = 1_000;

    public static boolean isGoodReason(String reason) {
        return !reason.isBlank() && reason.length() <= REASON_LIMIT;
    }
}
