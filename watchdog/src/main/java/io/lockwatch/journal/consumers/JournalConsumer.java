package io.lockwatch.journal.consumers;

import io.lockwatch.support.RepeatingTask;
import java.time.Duration;

/** A reader of the journal that passes it on to somebody. Each has a thread and a bookmark of its own. */
public interface JournalConsumer extends RepeatingTask {
    Duration IDLE_PAUSE = Duration.ofMillis(100);
    int BATCH_SIZE = 500;

    ReceiverStatus status();

    /** Whether it has yet to pass on the journal up to that event. */
    default boolean owes(String eventId) {
        return false;
    }
}
