package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The metastore's lock types, and {@link #UNKNOWN} for a letter that none of its releases writes. */
public enum LockType implements WireNamed {
    SHARED_READ,
    SHARED_WRITE,
    EXCLUSIVE_WRITE,
    EXCLUSIVE,
    /** An unknown value is read as this one. */
    @JsonEnumDefaultValue
    UNKNOWN
}
