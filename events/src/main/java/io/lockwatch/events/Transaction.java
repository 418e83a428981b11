package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One open transaction, with the verdict that its locks share.
 *
 * @param locks the ids of its locks
 */
public record Transaction(
        String source,
        String id,
        Holder holder,
        @Nullable Instant startedAt,
        @Nullable Instant lastHeartbeat,
        List<String> locks,
        Verdict verdict,
        Action action,
        @Nullable Withheld withheld,
        String why,
        @Nullable String cause,
        @Nullable Certainty certainty,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String rule)
        implements Judged {

    /** A transaction with no cause or certainty. */
    public Transaction(
            String source,
            String id,
            Holder holder,
            @Nullable Instant startedAt,
            @Nullable Instant lastHeartbeat,
            List<String> locks,
            Verdict verdict,
            Action action,
            @Nullable Withheld withheld,
            String why) {
        this(source, id, holder, startedAt, lastHeartbeat, locks, verdict, action, withheld, why, null, null, null);
    }
}
