package io.lockwatch.load;

import java.time.Duration;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;

/** Holds a sender back until its reader has nearly caught up, so that the rate is one that can be kept up. */
final class Backlog implements LongPredicate {
    private static final int LIMIT = 15_000;
    /** lockwatch drops late changes and reads the table instead, so those are never counted. */
    private static final double WRITTEN_OFF_AFTER_SECONDS = 5;

    private final LongSupplier counted;
    private long base;
    private long seen;
    private long progressAt = System.nanoTime();

    Backlog(LongSupplier counted) {
        this.counted = counted;
        base = counted.getAsLong();
    }

    /** Whether more may be sent, after that many. */
    @Override
    public boolean test(long sent) {
        if (sent - seen >= LIMIT) {
            Clock.pause(Duration.ofMillis(50));
            long count = counted.getAsLong();
            if (Clock.secondsSince(progressAt) > WRITTEN_OFF_AFTER_SECONDS && count - base == seen) {
                base = count - sent;
            }
            if (count - base > seen) {
                seen = count - base;
                progressAt = System.nanoTime();
            }
        }
        return sent - seen < LIMIT;
    }
}
