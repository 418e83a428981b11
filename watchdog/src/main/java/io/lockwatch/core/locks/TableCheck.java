package io.lockwatch.core.locks;

/** What the database showed of the tables under a lock, when it was last asked. */
public enum TableCheck {
    /** Nothing speaks for or against a release. */
    PLAIN,
    /** The fence would refuse a swap from a stale base. */
    FENCED,
    /** There is no fence, and a database transaction is writing the table's own rows. */
    BEING_WRITTEN
}
