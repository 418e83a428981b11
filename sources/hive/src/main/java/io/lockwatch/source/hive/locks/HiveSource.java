package io.lockwatch.source.hive.locks;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.MetastoreJudge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Target;
import io.lockwatch.events.Withheld;
import io.lockwatch.source.hive.commits.TableParameters;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import io.lockwatch.source.hive.settings.ThriftSecurity;
import io.lockwatch.source.hive.thrift.ThriftMetastore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A Hive Metastore. Its database is used for everything but aborting a transaction. Without the database, thrift is. */
public class HiveSource implements Source {
    private static final long TIMEOUT_RECHECK = 60_000;

    private final Ticker ticker;
    private final Optional<JdbcMetastore> database;
    private final Supplier<ThriftMetastore> thriftMaker;
    private final boolean hasThrift;
    private @Nullable ThriftMetastore thrift;
    private Optional<Duration> timeout = Optional.empty();
    private long timeoutDueAt = Long.MIN_VALUE;

    /** No connection is opened before the first use. */
    public HiveSource(MetastoreSettings metastore, Ticker ticker) {
        this.ticker = ticker;
        database = metastore.login().map(login -> Databases.open(metastore, ticker));
        hasThrift = !metastore.addresses().isEmpty();
        thriftMaker = () -> new ThriftMetastore(metastore, ticker, InstantSource.system());
        if (!metastore.thriftSecurity().equals(ThriftSecurity.PLAIN)) {
            // A wrong file shows now, and not at the first abort.
            thrift = thriftMaker.get();
        }
    }

    @Override
    public Judge judge(Policy policy) {
        return new MetastoreJudge(policy);
    }

    /** No thrift call tells the database's time. */
    @Override
    public boolean reportsItsClock() {
        return database.isPresent();
    }

    @Override
    public OptionalLong connectedSince() {
        return database.map(JdbcMetastore::connectedSince).orElse(OptionalLong.empty());
    }

    @Override
    public Snapshot readAll() throws SourceException {
        return database.isPresent() ? database.get().readAll() : thrift().readAll();
    }

    @Override
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        return database.isPresent() ? database.get().read(subjects) : thrift().read(subjects);
    }

    @Override
    public Optional<RangeReader> rangeReader() {
        return database.map(open -> open::readRange);
    }

    @Override
    public Optional<TableInspector> tableInspector() {
        return database.map(JdbcMetastore::inspector);
    }

    /** The grants on the tables' own rows are optional, so the metastore is asked where the database does not tell. */
    @Override
    public TableKind kindOf(Target table) {
        TableKind kind = database.map(open -> open.kindOf(table)).orElse(TableKind.UNKNOWN);
        if (kind == TableKind.UNKNOWN && hasThrift) {
            try {
                return TableParameters.kindOf(thrift().parametersOf(table));
            } catch (SourceException e) {
                LoggerFactory.getLogger(HiveSource.class).debug("A table cannot be read: {}", e.getMessage());
            }
        }
        return kind;
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        return judged.transaction()
                .map(this::abort)
                .orElseGet(() -> delete(judged.locks().get(0)));
    }

    /** An answer is kept for a minute, and so is a failure: a metastore that hangs must not hold up every review. */
    @Override
    public Optional<Duration> transactionTimeout() {
        if (hasThrift && ticker.millis() >= timeoutDueAt) {
            try {
                timeout = thrift().transactionTimeout();
            } catch (SourceException e) {
                LoggerFactory.getLogger(HiveSource.class).debug("The timeout cannot be read: {}", e.getMessage());
            }
            timeoutDueAt = ticker.millis() + TIMEOUT_RECHECK;
        }
        return timeout;
    }

    @Override
    public Map<Target, String> ownersOf(Set<Target> tables) {
        return database.map(open -> open.ownersOf(tables)).orElse(Map.of());
    }

    /** The names of a database's tables, without its views. Empty if there is no such database. */
    public Optional<List<String>> tablesIn(String db) throws SourceException {
        return database.isPresent() ? database.get().tablesIn(db) : thrift().tablesIn(db);
    }

    @Override
    public void checkAccess(boolean release) throws SourceException {
        if (database.isPresent()) {
            database.get().checkGrants(release);
        } else {
            thrift().readAll();
        }
    }

    @Override
    public void close() {
        database.ifPresent(JdbcMetastore::close);
        if (thrift != null) {
            thrift.close();
        }
    }

    private ReleaseMethod delete(LockRequest judged) {
        return database.isPresent()
                ? new ReleaseMethod.Possible(() -> database.get().deleteIfUnchanged(judged), true)
                : new ReleaseMethod.Possible(() -> thrift().deleteIfUnchanged(judged), false);
    }

    /**
     * Deleting a transaction's rows would leave it able to commit, so only the metastore can end it. An aborted
     * transaction cannot commit, which guards the abort as long as the database has shown what kind of transaction it is.
     */
    private ReleaseMethod abort(TxnRow judged) {
        return hasThrift
                ? new ReleaseMethod.Possible(() -> thrift().abortIfUnchanged(judged), database.isPresent())
                : new ReleaseMethod.Impossible(
                        Withheld.NEEDS_THRIFT,
                        "It belongs to transaction " + judged.id() + ", and " + Withheld.NEEDS_THRIFT.explanation()
                                + ". Give lockwatch the thrift address.");
    }

    /** Made late: loading the generated client would slow every scan. */
    private ThriftMetastore thrift() {
        if (thrift == null) {
            thrift = thriftMaker.get();
        }
        return thrift;
    }
}
