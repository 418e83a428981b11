package io.lockwatch.core.release;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.Source;
import io.lockwatch.events.EventData;
import java.util.function.Predicate;

/**
 * A release that has passed the gate.
 *
 * @param judged the rows as they were read, which the delete compares
 * @param leansOnFence the holder may wake, so nothing may be deleted unless the fence stays
 * @param lastCheck runs just before the delete, on the same connection, and can stop it
 */
public record Release(Claim judged, boolean leansOnFence, EventData description, Predicate<Source> lastCheck) {
    public Subject subject() {
        return judged.subject();
    }
}
