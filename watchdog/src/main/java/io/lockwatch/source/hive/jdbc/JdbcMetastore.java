package io.lockwatch.source.hive.jdbc;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.commits.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads HIVE_LOCKS and TXNS without locking them, and makes the one write that the service ever makes. */
public class JdbcMetastore implements Metastore, AutoCloseable {
    private static final String LOCKS = "SELECT * FROM \"HIVE_LOCKS\"";
    private static final String OPEN_TXNS = "SELECT * FROM \"TXNS\" WHERE \"TXN_STATE\" = 'o'";

    /** Hive 4.0 widened HL_TABLE to this. Asking the VERSION table would take one more grant. */
    private static final int TABLE_NAME_WIDTH_SINCE_4 = 256;
    /** The schema may be upgraded under a running service. */
    private static final long SCHEMA_RECHECK = 30_000;

    private final Dialect dialect;
    private final DatabaseLogin login;
    private final Session session;
    private final boolean multiPrimary;
    private final Ticker ticker;
    private HiveVersion line = HiveVersion.V4;
    private long schemaDueAt = Long.MIN_VALUE;

    public JdbcMetastore(Dialect dialect, DatabaseLogin login, boolean multiPrimary, Ticker ticker) {
        this.dialect = dialect;
        this.login = login;
        this.multiPrimary = multiPrimary;
        this.ticker = ticker;
        session = new Session(dialect, login);
    }

    @Override
    public Snapshot readAll() throws SourceException {
        return readRange(IdRange.EVERYTHING);
    }

    @Override
    public boolean readsRanges() {
        return true;
    }

    @Override
    public Snapshot readRange(IdRange range) throws SourceException {
        Snapshot snapshot = snapshot(link -> LockPages.read(link, range), OPEN_TXNS + " LIMIT " + (ROW_LIMIT + 1));
        if (snapshot.readOnly() && range.isLast()) {
            // After a failover the URL's name leads to the new primary, but an open connection stays with the old one.
            session.close();
        }
        return snapshot;
    }

    @Override
    public Snapshot read(Subject subject) throws SourceException {
        if (subject.isTransaction()) {
            return snapshot(LOCKS + " WHERE \"HL_TXNID\" = ?", OPEN_TXNS + " AND \"TXN_ID\" = ?", subject.id());
        }
        String ofLock = LOCKS + " WHERE \"HL_LOCK_EXT_ID\" = ?";
        // Most locks are in no transaction, and then one statement is a consistent read.
        Snapshot alone =
                session.run(link -> withFacts(link, link.query(ofLock, Columns::asLock, subject.id()), List.of()));
        return alone.locks().stream().allMatch(row -> row.txn() == 0)
                ? alone
                : snapshot(
                        ofLock,
                        OPEN_TXNS
                                + " AND \"TXN_ID\" IN (SELECT \"HL_TXNID\" FROM \"HIVE_LOCKS\" WHERE \"HL_LOCK_EXT_ID\" = ?)",
                        subject.id());
    }

    @Override
    public boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        return session.run(link -> dialect.deleteIfUnchanged(link, judged));
    }

    @Override
    public TableCheck checkTables(LockRequest lock) throws SourceException {
        List<Target> tables = lock.targets().stream()
                .filter(target -> target.table() != null)
                .map(target -> new Target(target.db(), target.table(), null, LockType.UNKNOWN))
                .distinct()
                .toList();
        // A request that only waits has no commit under way.
        return lock.state() == LockState.WAITING || tables.isEmpty()
                ? TableCheck.PLAIN
                : session.run(link -> tables(link).check(tables));
    }

    /** Empty if there is none, or if the optional grants on TBLS and DBS are missing. */
    public Optional<String> ownerOf(Target target) {
        return ifAnswered(link -> tables(link).named(target)).flatMap(TableName::owner);
    }

    /** Empty if it is gone, or cannot be read. */
    public Optional<TableName> tableWithId(long id) {
        return ifAnswered(link -> tables(link).withId(id));
    }

    /** The current metadata file of the table of that name, in each catalog that has one. */
    public List<String> metadataLocations(String db, String table) throws SourceException {
        return session.run(link -> tables(link).metadataLocations(db, table));
    }

    public Optional<List<String>> tablesIn(String db) throws SourceException {
        return session.run(link -> tables(link).namesIn(db));
    }

    public FenceState fence() throws SourceException {
        return session.run(link -> FenceView.read(link, dialect));
    }

    /**
     * Whether the optional grants on TABLE_PARAMS, TBLS and DBS are there.
     *
     * @deprecated {@link #changeLog} says what the audit lacks
     */
    @Deprecated
    public boolean mayReadTables() throws SourceException {
        return session.run(link -> tables(link).areReadable());
    }

    public boolean seesCommitsInFlight() throws SourceException {
        return session.run(link -> tables(link).canBeTried());
    }

    public ChangeLog changeLog() throws SourceException {
        return session.run(link -> dialect.changeLog(link, login));
    }

    /** Fails if the user may not read both tables, or, when asked, may not delete. It changes nothing. */
    public void checkGrants(boolean delete) throws SourceException {
        snapshot(LOCKS + " LIMIT 0", OPEN_TXNS + " LIMIT 0");
        if (delete) {
            session.run(link -> {
                dialect.tryDelete(link);
                return true;
            });
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private TableRows tables(OpenConnection link) {
        return new TableRows(link, dialect);
    }

    private <T> Optional<T> ifAnswered(Session.Work<Optional<T>> work) {
        try {
            return session.run(work);
        } catch (SourceException e) {
            return Optional.empty();
        }
    }

    private Snapshot snapshot(String lockQuery, String txnQuery, Object... parameters) throws SourceException {
        return snapshot(link -> link.query(lockQuery, Columns::asLock, parameters), txnQuery, parameters);
    }

    private Snapshot snapshot(Session.Work<List<LockRow>> readLocks, String txnQuery, Object... parameters)
            throws SourceException {
        return session.run(link -> {
            link.execute("START TRANSACTION READ ONLY");
            List<LockRow> locks = readLocks.on(link);
            List<TxnRow> transactions = link.query(txnQuery, Columns::asTransaction, parameters);
            link.execute("COMMIT");
            Metastore.requireWithinLimit(Math.max(locks.size(), transactions.size()));
            return withFacts(link, locks, transactions);
        });
    }

    /** The clock is read after the rows, so that no heartbeat in them lies in its future. */
    private Snapshot withFacts(OpenConnection link, List<LockRow> locks, List<TxnRow> transactions)
            throws SQLException {
        long askedAt = ticker.millis();
        Dialect.Facts facts = dialect.facts(link);
        ClockSample clock = new ClockSample(facts.nowMillis(), askedAt, ticker.millis());
        if (askedAt >= schemaDueAt) {
            line = lineOf(link);
            schemaDueAt = askedAt + SCHEMA_RECHECK;
        }
        return new Snapshot(
                locks,
                transactions,
                clock,
                facts.readOnly() || (!multiPrimary && dialect.isReplicating(link)),
                line != HiveVersion.V4 && facts.zoneOffset().isPresent(),
                facts.zoneOffset().orElse(0),
                line);
    }

    private static HiveVersion lineOf(OpenConnection link) throws SQLException {
        if (link.widthsOf("HIVE_LOCKS").getOrDefault("HL_TABLE", 0) >= TABLE_NAME_WIDTH_SINCE_4) {
            return HiveVersion.V4;
        }
        return link.widthsOf("TXNS").containsKey("TXN_TYPE") ? HiveVersion.V3_1 : HiveVersion.V2_3;
    }
}
