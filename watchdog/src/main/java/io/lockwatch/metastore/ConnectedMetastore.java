package io.lockwatch.metastore;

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
import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Target;
import io.lockwatch.jdbc.JdbcMetastore;
import io.lockwatch.thrift.ThriftMetastore;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A metastore through all that its settings give. The database does all but abort; without one, thrift does all. */
public final class ConnectedMetastore implements Connected {
    private final Optional<JdbcMetastore> database;
    private final Supplier<ThriftMetastore> thriftMaker;
    private final boolean hasThrift;
    private @Nullable ThriftMetastore thrift;

    /** It connects when it is first used. */
    public ConnectedMetastore(MetastoreSettings metastore, Ticker ticker) {
        database = metastore.login().map(login -> Databases.open(metastore, ticker));
        hasThrift = !metastore.thrift().isEmpty();
        thriftMaker = () -> new ThriftMetastore(metastore, ticker, InstantSource.system());
        if (!metastore.thriftSecurity().equals(ThriftSecurity.PLAIN)) {
            // A wrong file shows now, and not at the first abort.
            thrift = thriftMaker.get();
        }
    }

    @Override
    public Snapshot readAll() throws MetastoreException {
        return main().readAll();
    }

    @Override
    public boolean readsRanges() {
        return main().readsRanges();
    }

    @Override
    public Snapshot readRange(IdRange range) throws MetastoreException {
        return main().readRange(range);
    }

    @Override
    public Snapshot read(Subject subject) throws MetastoreException {
        return main().read(subject);
    }

    @Override
    public TableCheck checkTables(LockRequest lock) throws MetastoreException {
        return main().checkTables(lock);
    }

    @Override
    public boolean deleteIfUnchanged(LockRequest judged) throws MetastoreException {
        return main().deleteIfUnchanged(judged);
    }

    @Override
    public boolean abortIfUnchanged(TxnRow judged) throws MetastoreException {
        return (hasThrift ? thrift() : main()).abortIfUnchanged(judged);
    }

    @Override
    public Optional<String> ownerOf(Target target) {
        return database.flatMap(open -> open.ownerOf(target));
    }

    /** The names of a database's tables, without its views. Empty if there is no such database. */
    public Optional<List<String>> tablesIn(String db) throws MetastoreException {
        return database.isPresent() ? database.get().tablesIn(db) : thrift().tablesIn(db);
    }

    @Override
    public void checkAccess(boolean release) throws MetastoreException {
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
