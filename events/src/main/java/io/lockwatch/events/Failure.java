package io.lockwatch.events;

/** Why a release that was tried did not happen. */
public enum Failure implements WireNamed {
    /** The lock moved or went after it was judged. The guard did its job. */
    CHANGED,
    /** The database refused the delete, or did not get it. */
    ERROR
}
