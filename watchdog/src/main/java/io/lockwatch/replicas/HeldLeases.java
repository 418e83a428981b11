package io.lockwatch.replicas;

import java.util.HashSet;
import java.util.Set;

/** The sources that this replica leads. Their number is its load, which the replicas keep balanced. */
public final class HeldLeases {
    /** Long enough for the replica that took the last lease to have published its new load. */
    private static final long BETWEEN_HANDOVERS = 3_000;

    private final Set<String> sources = new HashSet<>();
    private long nextHandoverAt = Long.MIN_VALUE;

    synchronized void set(String source, boolean held) {
        if (held) {
            sources.add(source);
        } else {
            sources.remove(source);
        }
    }

    synchronized int count() {
        return sources.size();
    }

    /**
     * Gives this source up if a replica with that load holds at least two leases fewer, and says whether it did. It
     * gives up one at a time, or all leases would move at once.
     */
    synchronized boolean handOver(String source, int othersLoad, long now) {
        if (sources.size() <= othersLoad + 1 || now < nextHandoverAt) {
            return false;
        }
        nextHandoverAt = now + BETWEEN_HANDOVERS;
        return sources.remove(source);
    }
}
