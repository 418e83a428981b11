package io.lockwatch.core.witness;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.events.Signature;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A platform that runs writers, and so can tell whether one still runs. Any thread may ask. Only {@link #refresh} may wait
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

    /** Why some of the evidence may be out of date, if it may be. */
    default Optional<String> blindness() {
        return Optional.empty();
    }

    /** Whether what cannot be seen could contradict the evidence about this holder. */
    default boolean isBlindTo(String host, Optional<Signature> signature) {
        return blindness().isPresent();
    }

    /** Whether no part of the platform can be seen. */
    default boolean isWhollyBlind() {
        return blindness().isPresent();
    }

    /** The host names whose exits are no proof, because of doubts that {@link #forget} would end. */
    default Set<String> hostsInDoubt(DoubtScope scope) {
        return Set.of();
    }

    /** Takes a person's word that nothing which was in doubt there still runs. */
    default void forget(DoubtScope scope) {}

    /**
     * Asks the platform again, and waits at most that long for its answer.
     *
     * @return the age in milliseconds of the last question that has been answered. All that can be seen is up to date as of then.
     */
    default long refresh(Duration patience) {
        return 0;
    }

    /** Whether a namesake of that holder could have started on a connection that has died unnoticed. */
    default boolean mayMissNamesake(String host, Optional<Signature> signature) {
        return false;
    }

    /** Stands in for a witness that has not been configured. The reason is a clause for people. */
    static Witness absent(String reason) {
        Evidence none = new Evidence.None(null, reason);
        return (heartbeat, clock) -> none;
    }
}
