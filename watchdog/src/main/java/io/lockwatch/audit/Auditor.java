package io.lockwatch.audit;

import io.lockwatch.core.release.Journal;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Gap;
import io.lockwatch.source.hive.commits.Swap;
import io.lockwatch.source.hive.commits.SwapBatch;
import io.lockwatch.source.hive.commits.TableName;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Reports lost commits, and the times in which it could not have seen one. A stream feeds it, and another thread reports. */
public final class Auditor {
    /** What does not fit becomes a gap. */
    private static final int PENDING_LIMIT = 10_000;
    /** An idle stream sends a sign of life about every 1.6 s. */
    private static final long SILENCE_LIMIT = 5_000;
    /** The stream's times are cut to the second, and a sign of life may overtake the last changes. */
    private static final long MARGIN = 2_000;

    private sealed interface Report {}

    private record OfOverwrite(Overwrite overwrite) implements Report {}

    private record OfGap(Gap gap) implements Report {}

    private final String source;
    private final Journal journal;
    private final LongFunction<Optional<TableName>> names;
    private final Ticker ticker;
    private final Lineage lineage = new Lineage();
    private final Deque<Report> pending = new ArrayDeque<>();
    private String stream = "";
    private long coveredSince;
    private long coveredUntil;
    private long heardAt;

    public Auditor(String source, Journal journal, LongFunction<Optional<TableName>> names, Ticker ticker) {
        this.source = source;
        this.journal = journal;
        this.names = names;
        this.ticker = ticker;
    }

    /** Says how far an earlier process or another replica has come, in epoch milliseconds. */
    public synchronized void resumeFrom(long until) {
        coveredUntil = Math.max(coveredUntil, until);
    }

    public synchronized void offer(SwapBatch batch) {
        List<Overwrite> found = batch.swaps().stream()
                .flatMap(swap -> lineage.judge(swap).stream())
                .toList();
        if (pending.size() >= PENDING_LIMIT) {
            stream = "";
            return;
        }
        if (!batch.stream().equals(stream) || !batch.complete()) {
            stream = batch.stream();
            coveredSince = batch.until() + MARGIN;
            if (coveredUntil > 0) {
                pending.add(new OfGap(new Gap(
                        Instant.ofEpochMilli(Math.min(coveredUntil, batch.until()) - MARGIN),
                        Instant.ofEpochMilli(coveredSince))));
            }
        }
        found.forEach(overwrite -> pending.add(new OfOverwrite(overwrite)));
        coveredUntil = batch.until();
        heardAt = ticker.millis();
        if (!pending.isEmpty()) {
            notifyAll();
        }
    }

    /** Waits at most that long for something to report, and journals all there is. What fails is kept for the next call. */
    public void report(long maxWait) throws IOException, InterruptedException {
        for (Report next = first(maxWait); next != null; next = first(0)) {
            if (next instanceof OfGap report) {
                journal.append(EventType.AUDIT_GAP, describe(report.gap()));
            } else if (next instanceof OfOverwrite report) {
                journal.append(
                        report.overwrite().byHand() ? EventType.COMMIT_REVERTED : EventType.COMMIT_LOST,
                        describe(report.overwrite()));
            }
            synchronized (this) {
                pending.removeFirst();
            }
        }
    }

    /** The time up to which all has been seen and journaled. Empty while that cannot be said. */
    public synchronized OptionalLong reportedUntil() {
        return pending.isEmpty() && coveredUntil > 0 ? OptionalLong.of(coveredUntil) : OptionalLong.empty();
    }

    /** Since when every swap has been seen. Empty during a gap. */
    public synchronized Optional<Instant> coveredSince() {
        return !stream.isEmpty() && ticker.millis() - heardAt < SILENCE_LIMIT
                ? Optional.of(Instant.ofEpochMilli(coveredSince))
                : Optional.empty();
    }

    @SuppressWarnings("WaitNotInLoop") // An early return costs one idle round.
    private synchronized @Nullable Report first(long maxWait) throws InterruptedException {
        if (pending.isEmpty() && maxWait > 0) {
            wait(maxWait);
        }
        return pending.peekFirst();
    }

    private EventData describe(Gap gap) {
        return EventData.aboutGap(source, gap)
                .because("A commit that was lost between " + gap.from() + " and " + gap.to()
                        + " would not have been reported.");
    }

    /** Hadoop 2 takes {@code s3a://KEY:SECRET@bucket}. Azure's {@code container@account} has no colon, and stays. */
    private static String withoutLogin(String location) {
        return location.replaceFirst("^(\\w+://)[^/:@]+:[^/@]*@", "$1");
    }

    private EventData describe(Overwrite overwrite) {
        Swap swap = overwrite.swap();
        TableName table =
                names.apply(swap.tableId()).orElse(new TableName("#" + swap.tableId(), Optional.empty(), false));
        EventData data = EventData.aboutSwap(
                        source,
                        table.qualified(),
                        overwrite.commits(),
                        withoutLogin(swap.from()),
                        withoutLogin(swap.to()))
                .because(
                        overwrite.byHand()
                                ? "metadata_location was set back, and previous_metadata_location was not, as in a rollback by hand."
                                : "The new metadata file was not built on the one that it replaced.");
        return table.owner().map(data::ownedBy).orElse(data);
    }
}
