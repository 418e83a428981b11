package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The payload of an event.
 *
 * @param source {@link #ALL_SOURCES} for an event about the whole service
 * @param lock the lock concerned; for a transaction, one of its locks, if it has any
 * @param owner who answers for the lock
 * @param waiting the first few requests behind the lock
 * @param reason why a zombie cleared, a release failed or was withheld, a source is blind, or a person acted
 * @param caller who asked, if a person did
 * @param intent on the outcome of a release, the id of its {@code release.intended} event
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record EventData(
        String source,
        @Nullable Lock lock,
        @Nullable Transaction transaction,
        @Nullable String owner,
        @Nullable List<Waiter> waiting,
        @Nullable String reason,
        @Nullable String caller,
        @Nullable String intent,
        @Nullable Failure failure) {

    public static final String ALL_SOURCES = "lockwatch";

    /** An event about a source as a whole. */
    public static EventData about(String source, String reason) {
        return new EventData(source, null, null, null, null, reason, null, null, null);
    }

    public static EventData about(
            String source, @Nullable Lock lock, @Nullable Transaction transaction, List<Waiter> waiting) {
        return new EventData(source, lock, transaction, null, waiting, null, null, null, null);
    }

    public EventData ownedBy(String newOwner) {
        return new EventData(source, lock, transaction, newOwner, waiting, reason, caller, intent, failure);
    }

    public EventData because(String newReason) {
        return new EventData(source, lock, transaction, owner, waiting, newReason, caller, intent, failure);
    }

    public EventData askedBy(String newCaller) {
        return new EventData(source, lock, transaction, owner, waiting, reason, newCaller, intent, failure);
    }

    public EventData settling(String intentId, @Nullable Failure outcome) {
        return new EventData(source, lock, transaction, owner, waiting, reason, caller, intentId, outcome);
    }

    /** The transaction if there is one, else the lock. */
    public Optional<Judged> judged() {
        return Optional.ofNullable(transaction != null ? transaction : lock);
    }

    /** Whether the lock is itself queued behind another, and so not the root of a chain. */
    public boolean queuesBehindAnother() {
        return lock != null && lock.blockedBy() != null;
    }
}
