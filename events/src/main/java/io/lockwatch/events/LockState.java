package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** Whether a lock is held or queued. */
public enum LockState implements WireNamed {
    /** An unknown state is read as this one, since a held lock is released less readily than a waiting one. */
    @JsonEnumDefaultValue
    ACQUIRED,
    WAITING
}
