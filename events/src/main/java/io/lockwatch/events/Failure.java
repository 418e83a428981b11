package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** Why a release that was tried did not happen. */
public enum Failure implements WireNamed {
    /** The lock moved or went after it was judged. The guard did its job. */
    CHANGED,
    /** The database refused the delete, or did not get it. An unknown failure is read as this one, which pages. */
    @JsonEnumDefaultValue
    ERROR
}
