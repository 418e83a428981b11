package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** What a verdict calls for. */
public enum Action implements WireNamed {
    NONE,
    /** An unknown action is read as this one. */
    @JsonEnumDefaultValue
    PAGE,
    RELEASE
}
