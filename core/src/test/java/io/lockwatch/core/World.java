package io.lockwatch.core;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.source.SourceException.Kind;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.MetastoreJudge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Client;
import io.lockwatch.events.Target;
import io.lockwatch.events.Withheld;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A model of all that is around the core, with a clock that a test moves. The adapters are tested on real servers. */
public class World implements Source, Source.TableInspector, MetastoreProbe, Ticker {
    public static final long SECOND = 1_000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;

    public final Map<Long, List<LockRow>> locks = new TreeMap<>();
    public final Map<Long, TxnRow> transactions = new TreeMap<>();

    public final Map<String, TableKind> kinds = new TreeMap<>();
    public final List<Long> releasedBehindFence = new ArrayList<>();

    public boolean databaseDown;
    public boolean hasThrift = true;
    public boolean thriftDown;
    /** As without a thrift address. */
    public boolean cannotAbort;
    /** As without the database. */
    public boolean thriftAlone;

    /** The tick until which one of several metastores hangs. */
    public long hangsUntil = Long.MIN_VALUE;

    public Duration transactionTimeout = Duration.ofMinutes(5);
    public final List<Set<Subject>> freshReads = new ArrayList<>();
    public final List<Look> looks = new ArrayList<>();
    public boolean fenceSeenEarlier;
    public boolean readOnly;
    public HiveVersion version = HiveVersion.V4;
    public boolean mayBeShifted;
    public long zoneOffset = 9 * HOUR;
    public boolean loseDeleteReply;
    public boolean refuseDelete;
    public boolean refuseNote;
    public OptionalLong connectedSince = OptionalLong.empty();
    public int fullReads;
    public int kindsLookedUp;
    public int rowsRead;
    /** The milliseconds that reading a thousand rows takes. */
    public long readCost;

    public Supplier<TableCheck> tables = () -> TableCheck.PLAIN;
    public Runnable beforeDelete = () -> {};
    public LongConsumer onDelete = id -> {};
    public LongConsumer onAbort = id -> {};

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
    public Judge judge(Policy policy) {
        return new MetastoreJudge(policy);
    }

    @Override
    public boolean reportsItsClock() {
        return !thriftAlone;
    }

    @Override
    public OptionalLong connectedSince() {
        return connectedSince;
    }

    @Override
    public Snapshot readAll() throws SourceException {
        fullReads++;
        return snapshot(row -> true, txn -> true);
    }

    @Override
    public Optional<RangeReader> rangeReader() {
        return Optional.of(range -> snapshot(row -> row.id() > range.after() && row.id() <= range.upTo(), txn -> true));
    }

    @Override
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        freshReads.add(subjects);
        Predicate<LockRow> wanted =
                row -> subjects.contains(Subject.lock(row.id())) || subjects.contains(Subject.transaction(row.txn()));
        return snapshot(
                wanted,
                txn -> subjects.contains(Subject.transaction(txn.id()))
                        || locks.values().stream()
                                .flatMap(List::stream)
                                .filter(wanted)
                                .anyMatch(row -> row.txn() == txn.id()));
    }

    @Override
    public Optional<TableInspector> tableInspector() {
        return Optional.of(this);
    }

    @Override
    public Map<Target, TableCheck> check(Set<Target> wanted, Look look) throws SourceException {
        looks.add(look);
        TableCheck found = look == Look.REVIEW && fenceSeenEarlier ? TableCheck.FENCED : tables.get();
        return wanted.stream().collect(Collectors.toMap(table -> table, table -> found));
    }

    @Override
    public FenceNote noteReleases(List<Claim> holders) throws SourceException {
        if (refuseNote) {
            throw new SourceException(Kind.MISCONFIGURED, "INSERT denied.");
        }
        holders.forEach(holder -> releasedBehindFence.add(holder.subject().id()));
        return kept -> kept.forEach(
                holder -> releasedBehindFence.remove(holder.subject().id()));
    }

    /** Unless a test says otherwise, a table is of the kind that its first lock suggests. */
    @Override
    public TableKind kindOf(Target table) {
        kindsLookedUp++;
        return kinds.computeIfAbsent(
                table.qualifiedName(),
                name -> locks.values().stream()
                        .flatMap(List::stream)
                        .filter(row -> name.equals(row.db() + "." + row.table()))
                        .map(row -> row.txn() != 0
                                ? TableKind.TRANSACTIONAL
                                : Client.of(row.agent()) == Client.ICEBERG_JAVA ? TableKind.ICEBERG : TableKind.OTHER)
                        .findFirst()
                        .orElse(TableKind.OTHER));
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        if (judged.transaction().isEmpty()) {
            return new ReleaseMethod.Possible(() -> delete(judged.locks().get(0)), !thriftAlone);
        }
        return cannotAbort
                ? new ReleaseMethod.Impossible(
                        Withheld.NEEDS_THRIFT,
                        "It belongs to transaction " + judged.subject().id() + ". Give lockwatch the thrift address.")
                : new ReleaseMethod.Possible(() -> abort(judged.transaction().get()), !thriftAlone);
    }

    @Override
    public Optional<Duration> transactionTimeout() {
        return Optional.of(transactionTimeout);
    }

    @Override
    public void checkAccess(boolean release) {}

    @Override
    public void close() {}

    private boolean delete(LockRequest judged) throws SourceException {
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

    private boolean abort(TxnRow judged) throws SourceException {
        beforeDelete.run();
        requireUp();
        boolean unchanged = judged.equals(transactions.get(judged.id()));
        if (unchanged) {
            onAbort.accept(judged.id());
            transactions.remove(judged.id());
        }
        locks.values().removeIf(rows -> unchanged && rows.get(0).txn() == judged.id());
        return unchanged;
    }

    private Snapshot snapshot(Predicate<LockRow> rows, Predicate<TxnRow> txns) throws SourceException {
        requireUp();

        List<LockRow> found =
                locks.values().stream().flatMap(List::stream).filter(rows).toList();
        rowsRead += found.size();
        pass(readCost * found.size() / 1_000);
        return new Snapshot(
                found,
                transactions.values().stream().filter(txns).toList(),
                List.of(),
                new ClockSample(now(), ticks, ticks),
                readOnly,
                mayBeShifted,
                zoneOffset,
                version);
    }

    private void requireUp() throws SourceException {
        if (databaseDown) {
            throw new SourceException(Kind.UNREACHABLE, "The database is down.");
        }
    }
}
