package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The payload of an event.
 *
 * @param lock the lock concerned; for a transaction, its first lock, if it has one
 * @param reason why a zombie cleared, a release failed or was withheld, or a source is blind
 * @param intent on the outcome of a release, the id of its {@code release.intended} event
 */
public record EventData(
        String source,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Lock lock,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Transaction transaction,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reason,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String intent) {

    /** An event about a source as a whole. */
    public static EventData about(String source, String reason) {
        return new EventData(source, null, null, reason, null);
    }

    public EventData because(String newReason) {
        return new EventData(source, lock, transaction, newReason, intent);
    }

    public EventData settling(String intentId) {
        return new EventData(source, lock, transaction, reason, intentId);
    }

    /** The transaction if there is one, else the lock. */
    public Optional<Judged> judged() {
        return Optional.ofNullable(transaction != null ? transaction : lock);
    }
}
