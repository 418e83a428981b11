package io.lockwatch.events;

/** What a verdict calls for. */
public enum Action implements WireNamed {
    NONE,
    PAGE,
    RELEASE
}
