package io.lockwatch.events;

/** Whether a lock is held or queued. */
public enum LockState implements WireNamed {
    ACQUIRED,
    WAITING
}
