package io.lockwatch.core.watch;

import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.time.Ticker;
import java.time.Duration;

/**
 * Decides when the tables are read: rarely while an unbroken stream flows, else at every poll interval. A large table
 * takes a pass of several parts.
 */
final class ReadSchedule {
    /** An idle stream sends a sign of life about every 1.6 s. */
    static final long STREAM_TIMEOUT = 5_000;

    /** The stream can lose a change without any error, for example from a session that logs statements. */
    private static final long HEAL_INTERVAL = 30_000;

    private static final long PART_INTERVAL = 250;
    private static final long RETRY_INTERVAL = 1_000;

    /** Keeps a stream that breaks with every message from causing a read for each. */
    private static final long GAP_INTERVAL = 200;

    /** After a read, lockwatch waits as long as the read took, up to this. Otherwise slow reads would starve releases. */
    private static final long LONGEST_REST = 5_000;

    private final long pollInterval;
    private final Ticker ticker;
    private String stream = "";
    private long sequence;
    private volatile long streamingUntil;
    private long lastRead;
    private volatile long lastContact;
    private volatile long streamLag;
    private long forcedAt;
    private long restUntil;
    private volatile long caughtUpAt;
    private long readUpTo = Long.MIN_VALUE;
    /** The pass under way makes up for changes that were missed, and is more than a routine check. */
    private boolean catchingUp;

    private boolean lastReadWorked;

    ReadSchedule(Duration pollInterval, Ticker ticker) {
        this.pollInterval = pollInterval.toMillis();
        this.ticker = ticker;
        long now = ticker.millis();
        streamingUntil = now;
        lastRead = now;
        lastContact = now;
        forcedAt = now;
        restUntil = now;
        caughtUpAt = now;
    }

    /** Notes a batch, and says whether to apply it. One that is late or replayed would turn the state back. */
    boolean accept(ChangeBatch batch, long databaseNow) {
        boolean sameStream = batch.stream().equals(stream);
        if (databaseNow - batch.asOf() > STREAM_TIMEOUT || (sameStream && batch.sequence() <= sequence)) {
            return false;
        }
        if (!sameStream || batch.sequence() != sequence + 1 || !batch.complete()) {
            forcedAt = Math.min(forcedAt, lastRead + GAP_INTERVAL);
        }
        streamLag = Math.max(0, databaseNow - batch.asOf());
        stream = batch.stream();
        sequence = batch.sequence();
        lastContact = ticker.millis();
        caughtUpAt = lastContact;
        streamingUntil = lastContact + STREAM_TIMEOUT;
        return true;
    }

    /** The stream was another replica's, and has stopped. There is no need to wait for it to fall silent. */
    void streamEnded() {
        streamingUntil = Math.min(streamingUntil, ticker.millis());
    }

    /** After a failure everything is read at once, since only that shows whether the source is within the row limit. */
    boolean allowsParts() {
        return lastReadWorked;
    }

    long readUpTo() {
        return readUpTo;
    }

    void succeeded(IdRange part, long startedAt) {
        lastReadWorked = true;
        lastRead = ticker.millis();
        lastContact = lastRead;
        restUntil = lastRead + Math.min(lastRead - startedAt, LONGEST_REST);
        // A gap in the stream during a pass may concern parts that were already read, so it forces another pass.

        if (part.isFirst()) {
            catchingUp = forcedAt != Ticker.NEVER;
            forcedAt = Ticker.NEVER;
        }
        catchingUp |= !isStreaming();
        readUpTo = part.isLast() ? Long.MIN_VALUE : part.upTo();
        if (part.isLast()) {
            caughtUpAt = lastRead;
        }
    }

    void failed() {
        lastReadWorked = false;
        lastRead = ticker.millis();
        readUpTo = Long.MIN_VALUE;
        forcedAt = lastRead + RETRY_INTERVAL;
    }

    long nextReadAt() {
        return Math.max(restUntil, readUpTo == Long.MIN_VALUE ? nextPassAt() : nextPartAt());
    }

    /** The last tick at which the database is known to have worked. */
    long lastContact() {
        return lastContact;
    }

    long lag() {
        return isStreaming() ? streamLag : ticker.millis() - caughtUpAt;
    }

    boolean isStreaming() {
        return ticker.millis() < streamingUntil;
    }

    private long nextPassAt() {
        if (forcedAt != Ticker.NEVER) {
            return forcedAt;
        }
        return streamingUntil > lastRead ? Math.min(streamingUntil, lastRead + HEAL_INTERVAL) : lastRead + pollInterval;
    }

    private long nextPartAt() {
        return catchingUp || forcedAt != Ticker.NEVER ? lastRead : lastRead + PART_INTERVAL;
    }
}
