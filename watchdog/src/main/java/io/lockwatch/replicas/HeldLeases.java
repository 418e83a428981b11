package io.lockwatch.replicas;

import java.util.HashSet;
import java.util.Set;

/** The metastores that this replica leads. */
public final class HeldLeases {
    /** Long enough for the replica that took the last one to have said so. */
    private static final long BETWEEN_SHEDS = 3_000;

    private final Set<String> sources = new HashSet<>();
    private long nextShedAt = Long.MIN_VALUE;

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

    /** Whether to pass this one to a replica that holds that many. One at a time, or all would go at once. */
    synchronized boolean shed(String source, int othersLoad, long now) {
        if (sources.size() <= othersLoad + 1 || now < nextShedAt) {
            return false;
        }
        nextShedAt = now + BETWEEN_SHEDS;
        return sources.remove(source);
    }
}
