package io.lockwatch.source.hive.thrift;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.RowLimit;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A metastore seen through its thrift calls alone. None of them tells the database's time, so this machine's stands in. */
public final class ThriftMetastore implements AutoCloseable {
    /** For a second after a gap in the transactions' ids, Hive 4 lists one that it cannot send. */
    private static final Duration GAP_WAIT = Duration.ofMillis(1_100);

    private final ThriftClient client;
    private final Ticker ticker;
    private final InstantSource clock;
    private @Nullable HiveVersion version;

    public ThriftMetastore(MetastoreSettings metastore, Ticker ticker, InstantSource clock) {
        this.ticker = ticker;
        this.clock = clock;
        client = new ThriftClient(metastore.addresses(), metastore.thriftSecurity());
    }

    public Snapshot readAll() throws SourceException {
        List<LockRow> locks = locks();
        List<TxnRow> transactions = transactions();
        Set<Long> open = transactions.stream().map(TxnRow::id).collect(Collectors.toSet());
        Predicate<LockRow> orphan = row -> row.txn() != 0 && !open.contains(row.txn());
        if (locks.stream().anyMatch(orphan)) {
            // The two listings are not of one moment. A lock whose transaction has ended in between is gone by now.
            Set<Long> still = locks().stream().map(LockRow::id).collect(Collectors.toSet());
            locks = locks.stream()
                    .filter(row -> !orphan.test(row) || still.contains(row.id()))
                    .toList();
        }
        RowLimit.check(Math.max(locks.size(), transactions.size()));
        long now = ticker.millis();
        return new Snapshot(
                locks,
                transactions,
                List.of(),
                new ClockSample(clock.millis(), now, now),
                false,
                version() != HiveVersion.V4,
                0,
                version());
    }

    /** No call lists by id. */
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        Snapshot all = readAll();
        List<LockRow> locks = all.locks().stream()
                .filter(row ->
                        subjects.contains(Subject.lock(row.id())) || subjects.contains(Subject.transaction(row.txn())))
                .toList();
        Set<Long> named = locks.stream().map(LockRow::txn).collect(Collectors.toSet());
        List<TxnRow> transactions = all.transactions().stream()
                .filter(row -> named.contains(row.id()) || subjects.contains(Subject.transaction(row.id())))
                .toList();
        return new Snapshot(locks, transactions, List.of(), all.clock(), false, all.mayBeShifted(), 0, all.version());
    }

    public boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        Set<LockRow> now =
                locks().stream().filter(row -> row.id() == judged.id()).collect(Collectors.toSet());
        return now.equals(Set.copyOf(judged.rows()))
                && change("release lock " + judged.id(), metastore -> {
                    metastore.unlock(new UnlockRequest(judged.id()));
                    return true;
                });
    }

    /** The comparison also keeps a transaction from being aborted in another metastore than the one that was judged. */
    public boolean abortIfUnchanged(TxnRow judged) throws SourceException {
        boolean unchanged = transactions().stream()
                .anyMatch(now -> now.id() == judged.id()
                        && now.type() != TxnRow.REPLICATION
                        && now.startedAt() == judged.startedAt()
                        && now.heartbeat() == judged.heartbeat()
                        && now.host().equals(judged.host()));
        return unchanged && change("abort transaction " + judged.id(), metastore -> abort(metastore, judged.id()));
    }

    /** Empty if the metastore will not tell. */
    public Optional<Duration> transactionTimeout() throws SourceException {
        return ServerSettings.ask(client, List.of(ServerSettings.timeoutKey(version()))).values().stream()
                .findFirst()
                .flatMap(ServerSettings::duration);
    }

    /** Empty if there is no such table. */
    public Map<String, String> parametersOf(Target table) throws SourceException {
        GetTableRequest request = new GetTableRequest(table.db(), String.valueOf(table.table()));
        // Without this, the metastore refuses to show an insert-only table.
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return client.read("show a table", metastore -> {
            try {
                return requireNonNullElse(
                        metastore.get_table_req(request).getTable().getParameters(), Map.of());
            } catch (NoSuchObjectException none) {
                return Map.of();
            }
        });
    }

    /** Without its views. Empty if there is no such database. */
    public Optional<List<String>> tablesIn(String db) throws SourceException {
        return client.read("list the tables of " + db, metastore -> {
            if (metastore.get_all_databases().stream().noneMatch(db::equalsIgnoreCase)) {
                return Optional.empty();
            }
            Set<String> views = Set.copyOf(metastore.get_tables_by_type(db, "*", "VIRTUAL_VIEW"));
            return Optional.of(metastore.get_all_tables(db).stream()
                    .filter(table -> !views.contains(table))
                    .sorted()
                    .toList());
        });
    }

    @Override
    public void close() {
        client.close();
    }

    private static boolean abort(ThriftHiveMetastore.Client metastore, long id) throws TException {
        try {
            metastore.abort_txn(new AbortTxnRequest(id));
            return true;
        } catch (NoSuchTxnException committed) {
            return false;
        }
    }

    /** An error of the metastore's own may come after its commit, so every failure leaves the outcome open. */
    private boolean change(String what, ThriftClient.Call<Boolean> call) throws SourceException {
        try {
            return client.once(what, call);
        } catch (SourceException e) {
            throw new SourceException(SourceException.Kind.UNREACHABLE, e.getMessage(), e);
        }
    }

    private List<LockRow> locks() throws SourceException {
        try {
            return client.read("list its locks", ThriftRows::locks);
        } catch (SourceException e) {
            // It may come back as another version.
            version = null;
            throw e;
        }
    }

    private List<TxnRow> transactions() throws SourceException {
        HiveVersion known = version();
        ThriftClient.Call<List<TxnRow>> call = metastore -> ThriftRows.transactions(metastore, known);
        try {
            return client.read("list its transactions", call);
        } catch (SourceException e) {
            LockSupport.parkNanos(GAP_WAIT.toNanos());
            return client.read("list its transactions", call);
        }
    }

    private HiveVersion version() throws SourceException {
        if (version == null) {
            version = ServerVersion.ask(client).line();
        }
        return version;
    }
}
