package io.lockwatch.core.release;

import io.lockwatch.events.WireNamed;

/** Whether lockwatch may change the metastore. */
public enum Mode implements WireNamed {
    OBSERVE,
    ENFORCE
}
