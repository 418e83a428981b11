package io.lockwatch.core;

import io.lockwatch.core.locks.Announcement;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.KeyLock;
import io.lockwatch.core.locks.KeySighting;
import io.lockwatch.core.locks.KeyTracker;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.source.SourceException.Kind;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import io.lockwatch.events.RedissonLock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A model of all that is around the core, with a clock that a test moves. The adapters are tested on real servers. */
public final class World implements Metastore, MetastoreProbe, Ticker {
    public static final long SECOND = 1_000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;

    public final Map<Long, List<LockRow>> locks = new TreeMap<>();
    public final Map<Long, TxnRow> transactions = new TreeMap<>();
    /** With this set, the world is Redis, and has that one key. */
    public Supplier<KeySighting> key;

    public KeyTracker keys = new KeyTracker();
    public String announcement = "";
    public boolean databaseDown;
    public boolean hasThrift = true;
    public boolean thriftDown;

    /** The tick until which one of several metastores hangs. */
    public long hangsUntil = Long.MIN_VALUE;

    public boolean readOnly;
    public HiveVersion line = HiveVersion.V4;
    public boolean mayBeShifted;
    public long zoneOffset = 9 * HOUR;
    public boolean loseDeleteReply;
    public boolean refuseDelete;
    public int fullReads;
    public int rowsRead;
    /** The milliseconds that reading a thousand rows takes. */
    public long readCost;

    public Supplier<TableCheck> tables = () -> TableCheck.PLAIN;
    public Runnable beforeDelete = () -> {};
    public LongConsumer onDelete = id -> {};

    private long ticks = -5_000;
    private long offset = Instant.parse("2026-12-08T03:00:00Z").toEpochMilli() - ticks;

    @Override
    public long millis() {
        return ticks;
    }

    @Override
    public boolean hasAddress() {
        return hasThrift;
    }

    @Override
    public boolean isDown() {
        return thriftDown;
    }

    @Override
    public boolean isSteady(long millis) {
        return hangsUntil <= ticks - millis;
    }

    /** The database's time. */
    public long now() {
        return ticks + offset;
    }

    public void pass(long millis) {
        ticks += millis;
    }

    public void stepDatabaseClock(long millis) {
        offset += millis;
    }

    /** Sets all rows of one lock. */
    public void put(Row... parts) {
        List<LockRow> rows = Stream.of(parts).map(Row::build).toList();
        locks.put(rows.get(0).id(), rows);
    }

    public void open(long id, long heartbeat, int type) {
        transactions.put(id, new TxnRow(id, heartbeat, heartbeat, "etl", "writer", null, type));
    }

    @Override
    public Snapshot readAll() throws SourceException {
        fullReads++;
        return snapshot(row -> true, txn -> true);
    }

    @Override
    public boolean readsRanges() {
        return key == null;
    }

    @Override
    public Snapshot readRange(IdRange range) throws SourceException {
        return snapshot(row -> row.id() > range.after() && row.id() <= range.upTo(), txn -> true);
    }

    @Override
    public Snapshot read(Subject subject) throws SourceException {
        long id = subject.id();
        return subject.isTransaction()
                ? snapshot(row -> row.txn() == id, txn -> txn.id() == id)
                : snapshot(
                        row -> row.id() == id,
                        txn -> locks.containsKey(id) && locks.get(id).get(0).txn() == txn.id());
    }

    @Override
    public TableCheck checkTables(LockRequest lock) {
        return tables.get();
    }

    @Override
    public boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        beforeDelete.run();
        requireUp();
        if (refuseDelete) {
            throw new SourceException(Kind.MISCONFIGURED, "DELETE denied.");
        }
        boolean unchanged = judged.rows().equals(locks.get(judged.id()));
        if (unchanged) {
            onDelete.accept(judged.id());
            locks.remove(judged.id());
        }
        if (loseDeleteReply) {
            throw new SourceException(Kind.UNREACHABLE, "No reply.");
        }
        return unchanged;
    }

    @Override
    public boolean deleteIfUnchanged(KeyLock judged) throws SourceException {
        key = () -> new KeySighting(judged.key(), now(), RedissonLock.Kind.PLAIN, List.of(), "", Ticker.NEVER, 0);
        keys.released(judged.key());
        onDelete.accept(0);
        if (loseDeleteReply) {
            throw new SourceException(Kind.UNREACHABLE, "No reply.");
        }
        return true;
    }

    @Override
    public void recall(Event event) {
        keys.recall(event);
    }

    @Override
    public boolean abortIfUnchanged(TxnRow judged) throws SourceException {
        beforeDelete.run();
        requireUp();
        boolean unchanged = transactions.remove(judged.id(), judged);
        locks.values().removeIf(rows -> unchanged && rows.get(0).txn() == judged.id());
        return unchanged;
    }

    private Snapshot snapshot(Predicate<LockRow> rows, Predicate<TxnRow> txns) throws SourceException {
        requireUp();
        if (key != null) {
            KeySighting look = key.get();
            keys.add(look.key());
            return Snapshot.ofKeys(
                    keys.see(look, Announcement.parse(announcement)).stream().toList(),
                    new ClockSample(now(), ticks, ticks),
                    false);
        }
        List<LockRow> found =
                locks.values().stream().flatMap(List::stream).filter(rows).toList();
        rowsRead += found.size();
        pass(readCost * found.size() / 1_000);
        return new Snapshot(
                found,
                transactions.values().stream().filter(txns).toList(),
                new ClockSample(now(), ticks, ticks),
                readOnly,
                mayBeShifted,
                zoneOffset,
                line);
    }

    private void requireUp() throws SourceException {
        if (databaseDown) {
            throw new SourceException(Kind.UNREACHABLE, "The database is down.");
        }
    }
}
