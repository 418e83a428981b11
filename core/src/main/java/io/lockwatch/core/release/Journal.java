package io.lockwatch.core.release;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import java.io.IOException;

/** The record of what lockwatch saw and did. */
@FunctionalInterface
public interface Journal {
    /** Returns once the event is on disk. */
    default Event append(EventType type, EventData data) throws IOException {
        Event event = appendUnsynced(type, data);
        sync();
        return event;
    }

    /** The same, but the event is only sure to be on disk after {@link #sync}. Many can then share one wait for the disk. */
    Event appendUnsynced(EventType type, EventData data) throws IOException;

    default void sync() throws IOException {}
}
