package io.lockwatch.source.hive;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.ThriftSecurity;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Connected;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.thrift.ThriftMetastore;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A metastore through all that its settings give. The database does all but abort; without one, thrift does all. */
public final class HiveSource implements Connected {
    private final Optional<JdbcMetastore> database;
    private final Supplier<ThriftMetastore> thriftMaker;
    private final boolean hasThrift;
    private @Nullable ThriftMetastore thrift;

    /** It connects when it is first used. */
    public HiveSource(MetastoreSettings metastore, Ticker ticker) {
        database = metastore.login().map(login -> Databases.open(metastore, ticker));
        hasThrift = !metastore.thrift().isEmpty();
        thriftMaker = () -> new ThriftMetastore(metastore, ticker, InstantSource.system());
        if (!metastore.thriftSecurity().equals(ThriftSecurity.PLAIN)) {
            // A wrong file shows now, and not at the first abort.
            thrift = thriftMaker.get();
        }
    }

    @Override
    public Snapshot readAll() throws SourceException {
        return main().readAll();
    }

    @Override
    public boolean readsRanges() {
        return main().readsRanges();
    }

    @Override
    public Snapshot readRange(IdRange range) throws SourceException {
        return main().readRange(range);
    }

    @Override
    public Snapshot read(Subject subject) throws SourceException {
        return main().read(subject);
    }

    @Override
    public TableCheck checkTables(LockRequest lock) throws SourceException {
        return main().checkTables(lock);
    }

    @Override
    public boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        return main().deleteIfUnchanged(judged);
    }

    @Override
    public boolean abortIfUnchanged(TxnRow judged) throws SourceException {
        return (hasThrift ? thrift() : main()).abortIfUnchanged(judged);
    }

    @Override
    public Optional<String> ownerOf(Target target) {
        return database.flatMap(open -> open.ownerOf(target));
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

    private Metastore main() {
        return database.isPresent() ? database.get() : thrift();
    }

    /** Made late: loading the generated client would slow every scan. */
    private ThriftMetastore thrift() {
        if (thrift == null) {
            thrift = thriftMaker.get();
        }
        return thrift;
    }
}
