package io.lockwatch.core.source;

import io.lockwatch.events.Withheld;

/** Whether a source can release one claim, and how. */
public sealed interface ReleaseMethod {
    /**
     * The source can release it.
     *
     * @param guarded false if the source can only read and then delete. The holder could send a heartbeat in between,
     *     so such a release needs a proof of death.
     */
    record Possible(CompareAndDelete step, boolean guarded) implements ReleaseMethod {}

    /** Not even force helps. The refusal is what a person who asks for the release is told. */
    record Impossible(Withheld reason, String refusal) implements ReleaseMethod {}

    @FunctionalInterface
    interface CompareAndDelete {
        /**
         * Deletes the whole lock, or aborts the whole transaction, if it is still as it was judged.
         *
         * @return false if it has changed or gone, and nothing was done
         */
        boolean run() throws SourceException;
    }
}
