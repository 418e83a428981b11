package io.lockwatch.core.release;

/** This replica's part in watching one source. */
public enum Role {
    LEADER,
    /** Another replica leads, and reports the zombies. */
    FOLLOWER,
    /** The lease cannot be asked for. Perhaps nobody leads, so this replica reports, but releases nothing. */
    UNSURE
}
