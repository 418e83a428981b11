package io.lockwatch.core.time;

/** A clock that never steps. Only the difference between two readings has a meaning. */
@FunctionalInterface
public interface Ticker {
    /** The deadline of something that is not planned. */
    long NEVER = Long.MAX_VALUE;

    long millis();
}
