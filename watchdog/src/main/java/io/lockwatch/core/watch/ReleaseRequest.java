package io.lockwatch.core.watch;

/** A person asks for one lock to be released. */
public record ReleaseRequest(long lockId, String reason, boolean force, String caller) {
    public static final int REASON_LIMIT = 1_000;

    public static boolean isGoodReason(String reason) {
        return !reason.isBlank() && reason.length() <= REASON_LIMIT;
    }
}
