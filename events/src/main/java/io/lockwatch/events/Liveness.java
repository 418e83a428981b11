package io.lockwatch.events;

/** What the pods show of a holder. */
public enum Liveness implements WireNamed {
    DEAD,
    ALIVE,
    UNKNOWN
}
