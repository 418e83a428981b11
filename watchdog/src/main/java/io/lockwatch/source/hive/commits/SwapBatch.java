package io.lockwatch.source.hive.commits;

import java.util.List;

/**
 * What a change stream has seen of the metadata pointers since its last batch.
 *
 * @param stream new whenever capture starts again, since swaps may have been missed in between
 * @param until the stream has passed this time, in epoch milliseconds
 * @param complete false if swaps were left out
 */
public record SwapBatch(String stream, long until, boolean complete, List<Swap> swaps) {}
