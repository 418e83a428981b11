package io.lockwatch.delivery;

import io.lockwatch.threads.Chore;
import java.time.Duration;

/** A reader of the journal that passes it on to somebody. Each has a thread and a bookmark of its own. */
public interface Follower extends Chore {
    Duration IDLE_PAUSE = Duration.ofMillis(100);
    int BATCH_SIZE = 500;

    ReceiverStatus status();

    /** Whether it has yet to pass on the journal up to that event. */
    default boolean owes(String eventId) {
        return false;
    }
}
