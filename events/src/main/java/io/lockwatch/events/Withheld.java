package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** Why a release does not happen. */
public enum Withheld implements WireNamed {
    UNREADABLE_ROW("the row is not one that lockwatch understands"),
    NEEDS_THRIFT("only the metastore's abort_txn can end a transaction"),
    NOT_ATOMIC("thrift alone cannot compare before it releases, so only a proven death is acted on"),
    PROTECTED("the table is listed under protect"),
    /** An unknown reason is read as this one, so that the release stays withheld and the verdict in doubt. */
    @JsonEnumDefaultValue
    BLIND("lockwatch cannot see the database or the pods"),
    READ_REPLICA("the database is read-only or a replica, so its rows may be stale"),
    METASTORE_DOWN("a thrift address of the metastore hangs, or none answers"),
    CLOCK_SHIFT(
            "the metastore's clock may be off, as by a time zone, and no heartbeat has been seen to arrive that tells"),
    OBSERVE_MODE("the mode is observe"),
    PAUSED("automatic releases are paused"),
    NOT_LEADER("this replica does not hold the lease"),
    JOURNAL_FAILED("the journal cannot be written"),
    BUDGET("this minute's budget for releases without proof is spent"),
    COMMIT_IN_FLIGHT(
            "a database transaction that may be the holder's commit is writing the table, or the look for one failed");

    private final String explanation;

    Withheld(String explanation) {
        this.explanation = explanation;
    }

    /** Whether the verdict itself may be wrong for this reason, so that a person's release needs force. */
    public boolean castsDoubt() {
        return this == BLIND || this == METASTORE_DOWN || this == CLOCK_SHIFT || this == COMMIT_IN_FLIGHT;
    }

    /** The reason as a clause for people. Unlike the name, it may change. */
    public String explanation() {
        return explanation;
    }
}
