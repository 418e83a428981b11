package io.lockwatch.core.witness;

import io.lockwatch.core.time.DatabaseClock;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A platform that runs writers, and so can tell whether one still runs. Any thread may ask. Only {@link #refresh} waits
 * for the platform; the rest is answered from memory.
 */
@FunctionalInterface
public interface Witness {
    /** What is known of the process that sent this heartbeat. */
    Evidence evidence(Heartbeat heartbeat, DatabaseClock clock);

    /** Takes a heartbeat that lockwatch has read. Which host locks, and when, can be evidence too. */
    default void hear(Heartbeat heartbeat, DatabaseClock clock) {}

    /** The listener is told which host names may have new evidence, and must not block. */
    default void onChange(Consumer<Set<String>> listener) {}

    /** Why the evidence may be out of date, if it may be. */
    default Optional<String> blindness() {
        return Optional.empty();
    }

    /** Asks the platform again, for a few seconds at most. Returns whether the evidence is up to date now. */
    default boolean refresh() {
        return true;
    }

    /** Stands in for a witness that has not been configured. The reason is a clause for people. */
    static Witness absent(String reason) {
        Evidence none = new Evidence.None(null, reason);
        return (heartbeat, clock) -> none;
    }
}
