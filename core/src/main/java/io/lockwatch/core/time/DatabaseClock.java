package io.lockwatch.core.time;

/** Estimates the clock that stamps heartbeats, and knows the outages in which no holder could send one. Any thread may ask. */
public final class DatabaseClock {
    /** Smaller corrections are drift and network jitter. */
    private static final long STEP = 1_000;

    /** Even while changes are streamed, the database is read more often than this. */
    private static final long LONGEST_GAP = 120_000;

    private final Ticker ticker;
    private final Outages outages = new Outages();
    private boolean sampled;
    private long offset;
    private long sampledAt;
    private long watchedSince;

    public DatabaseClock(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Moves the estimate no further than the sample demands, so that a slow reply does not shake it. */
    public synchronized void adjust(ClockSample sample) {
        long lowest = sample.databaseMillis() - sample.answeredAt();
        long highest = sample.databaseMillis() - sample.askedAt();
        long corrected = sampled ? Math.max(lowest, Math.min(offset, highest)) : lowest;
        if (sampled && corrected - offset > STEP) {
            // The hours that a clock jumps over have not passed for any writer.
            outages.add(sample.answeredAt() - (corrected - offset), sample.answeredAt());
        }
        if (!sampled || sample.askedAt() - sampledAt > LONGEST_GAP) {
            watchedSince = sample.askedAt();
        }
        offset = corrected;
        sampled = true;
        sampledAt = sample.answeredAt();
    }

    /** When this process began to read the database, or began again after it was frozen or cut off. */
    public synchronized long watchedSince() {
        return at(watchedSince);
    }

    public synchronized long now() {
        return at(ticker.millis());
    }

    /** What the database's clock showed at a tick. */
    public synchronized long at(long tick) {
        return tick + offset;
    }

    /** How long a holder has had the chance to send another heartbeat. */
    public synchronized long silenceSince(long heartbeat) {
        long from = heartbeat - offset;
        long to = ticker.millis();
        return Math.max(0, to - from - outages.between(from, to));
    }

    /** Stops counting silence, from that tick on. */
    public synchronized void suspend(long since) {
        outages.begin(since);
    }

    public synchronized void resume() {
        outages.end(ticker.millis());
    }

    public synchronized boolean isSuspended() {
        return outages.isOngoing();
    }
}
