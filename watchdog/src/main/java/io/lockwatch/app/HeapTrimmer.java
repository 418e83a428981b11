package io.lockwatch.app;

import io.lockwatch.plugin.support.RepeatingTask;
import java.time.Duration;

/**
 * Asks for a collection now and then, which the launcher makes a concurrent one. Each heartbeat leaves an old row behind. G1 would
 * let those fill the heap, grow it while it collects them, and never give that back. Its own periodic collection waits for an idle JVM.
 */
final class HeapTrimmer implements RepeatingTask {
    private static final Duration INTERVAL = Duration.ofMinutes(2);

    private boolean hasStarted;

    @Override
    public Duration round() {
        if (hasStarted) {
            System.gc();
        }
        hasStarted = true;
        return INTERVAL;
    }
}
