package io.lockwatch.core.release;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.events.EventData;

/**
 * A release that has passed the gate.
 *
 * @param judged the rows as they were read, which the delete compares
 * @param leansOnFence the holder may wake, so nothing may be deleted unless the fence stays
 */
public record Release(Claim judged, boolean leansOnFence, EventData description) {
    public Subject subject() {
        return judged.subject();
    }
}
