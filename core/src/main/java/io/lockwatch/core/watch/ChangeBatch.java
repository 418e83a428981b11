package io.lockwatch.core.watch;

import io.lockwatch.core.locks.Change;
import java.util.List;

/**
 * One message of a change stream: whole database transactions, or none as a sign of life.
 *
 * @param stream new whenever capture starts again, since changes may have been missed in between
 * @param sequence counts the stream's messages
 * @param asOf epoch milliseconds: when the last change was made, to the second, or else when the batch was sent
 * @param complete false if changes were left out, so that the tables have to be read again
 */
public record ChangeBatch(
        String source, String stream, long sequence, long asOf, boolean complete, List<Change> changes) {}
