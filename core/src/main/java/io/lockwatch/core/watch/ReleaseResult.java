package io.lockwatch.core.watch;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Lock;

/** How a person's release ended. */
public sealed interface ReleaseResult {
    /** With the lock as it was judged just before. */
    record Released(Lock lock) implements ReleaseResult {}

    record Gone() implements ReleaseResult {
        public static final String REASON = "There is no such lock. It may have gone by itself.";
    }

    record Refused(String reason) implements ReleaseResult {}

    /** The database could not be asked. The reason says so if the delete may have happened. */
    record Unavailable(String reason, SourceException.Kind kind) implements ReleaseResult {}
}
