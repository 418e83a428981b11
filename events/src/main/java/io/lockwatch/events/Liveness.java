package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** What the pods show of a holder. */
public enum Liveness implements WireNamed {
    DEAD,
    ALIVE,
    /** An unknown value is read as this one. */
    @JsonEnumDefaultValue
    UNKNOWN
}
