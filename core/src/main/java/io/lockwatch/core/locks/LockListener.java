package io.lockwatch.core.locks;

/** Hears of a table's locks as they come, are granted and go. It does not hear of heartbeats. */
public interface LockListener {
    LockListener NONE = new LockListener() {};

    default void put(LockRequest lock) {}

    /** The lock is still in the table. */
    default void removing(LockRequest lock) {}
}
