package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.RowLimit;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.commits.TableName;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads HIVE_LOCKS and TXNS without locking them, and deletes locks. */
public class JdbcMetastore implements AutoCloseable {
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
    private final JdbcInspector inspector;
    private final Ticker ticker;
    private HiveVersion version = HiveVersion.V4;
    private long schemaDueAt = Long.MIN_VALUE;

    private @Nullable OpenConnection lastReadOn;
    private volatile OptionalLong connectedSince = OptionalLong.empty();

    public JdbcMetastore(Dialect dialect, MetastoreSettings metastore, Ticker ticker) {
        this.dialect = dialect;
        login = metastore.database();
        multiPrimary = metastore.multiPrimary();

        this.ticker = ticker;
        session = new Session(dialect, login);
        inspector = new JdbcInspector(dialect, session, metastore, ticker);
    }

    /** The session replaces a broken connection in silence, so only this shows a short outage. */
    public OptionalLong connectedSince() {
        return connectedSince;
    }

    public Snapshot readAll() throws SourceException {
        return readRange(IdRange.EVERYTHING);
    }

    public Snapshot readRange(IdRange range) throws SourceException {
        Snapshot snapshot = snapshot(
                connection -> LockPages.read(connection, range), locks -> OPEN_TXNS + " LIMIT " + (RowLimit.ROWS + 1));
        if (snapshot.readOnly() && range.isLast()) {
            // After a failover the URL's name leads to the new primary, but an open connection stays with the old one.
            session.close();
        }
        return snapshot;
    }

    public Snapshot read(Set<Subject> subjects) throws SourceException {
        Set<Long> lockIds = Subject.lockIds(subjects);
        Set<Long> txnIds = Subject.transactionIds(subjects);
        String where = Stream.of(Map.entry("HL_LOCK_EXT_ID", lockIds), Map.entry("HL_TXNID", txnIds))
                .filter(column -> !column.getValue().isEmpty())
                .map(column -> isAmong(column.getKey(), column.getValue().stream()))
                .collect(Collectors.joining(" OR ", " WHERE ", ""));
        Session.Work<List<LockRow>> readLocks = connection -> connection.query(LOCKS + where, Columns::asLock);
        if (txnIds.isEmpty()) {
            // Most locks are in no transaction, and then one statement is a consistent read.
            Snapshot alone = session.run(connection -> withFacts(connection, readLocks.on(connection), List.of()));
            if (alone.locks().stream().allMatch(row -> row.txn() == 0)) {
                return alone;
            }
        }
        // No transaction has the id 0, which keeps the list from being empty.
        return snapshot(
                readLocks,
                locks -> OPEN_TXNS + " AND "
                        + isAmong(
                                "TXN_ID",
                                Stream.of(
                                                Stream.of(0L),
                                                txnIds.stream(),
                                                locks.stream().map(LockRow::txn))
                                        .flatMap(ids -> ids)));
    }

    /** Deletes all rows of a lock in one atomic step, or none. False if they are gone, or no longer as they were judged. */
    public boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        return session.run(connection -> dialect.deleteIfUnchanged(connection, judged));
    }

    /** It uses the same connection. */
    public JdbcInspector inspector() {
        return inspector;
    }

    /** Empty if the optional grants on TBLS and DBS are missing. */
    public Map<Target, String> ownersOf(Set<Target> wanted) {
        return wanted.isEmpty()
                ? Map.of()
                : ifAnswered(connection -> Optional.of(tables(connection).ownersOf(wanted)))
                        .orElse(Map.of());
    }

    public TableKind kindOf(Target table) {
        return ifAnswered(connection -> Optional.of(tables(connection).kindOf(table)))
                .orElse(TableKind.UNKNOWN);
    }

    /** Empty if it is gone, or cannot be read. */
    public Optional<TableName> tableWithId(long id) {
        return ifAnswered(connection -> tables(connection).withId(id));
    }

    /** The current metadata file of the table of that name, in each catalog that has one. */
    public List<String> metadataLocations(String db, String table) throws SourceException {
        Target named = new Target(db, table, null, LockType.UNKNOWN);
        return session.run(connection -> tables(connection).metadataLocations(List.of(named)))
                .getOrDefault(named, List.of());
    }

    public Optional<List<String>> tablesIn(String db) throws SourceException {
        return session.run(connection -> tables(connection).namesIn(db));
    }

    /** False if one has run out, and this user may not end it. */
    public boolean endExemptionsThatHaveRunOut() throws SourceException {
        return session.run(connection -> {
            try {
                new FenceLog(connection, dialect).endExemptionsThatHaveRunOut();
                return true;
            } catch (SQLException e) {
                if (dialect.classify(e) == Dialect.Refusal.NOT_GRANTED) {
                    return false;
                }
                throw e;
            }
        });
    }

    public ChangeLog changeLog() throws SourceException {
        return session.run(connection -> dialect.changeLog(connection, login));
    }

    /** Fails if the user may not read both tables, or, when asked, may not delete. It changes nothing. */
    public void checkGrants(boolean delete) throws SourceException {
        snapshot(connection -> connection.query(LOCKS + " LIMIT 0", Columns::asLock), locks -> OPEN_TXNS + " LIMIT 0");
        if (delete) {
            session.run(connection -> {
                dialect.tryDelete(connection);
                return true;
            });
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private TableRows tables(OpenConnection connection) {
        return new TableRows(connection, dialect);
    }

    private <T> Optional<T> ifAnswered(Session.Work<Optional<T>> work) {
        try {
            return session.run(work);
        } catch (SourceException e) {
            return Optional.empty();
        }
    }

    private static String isAmong(String column, Stream<Long> ids) {
        return ids.distinct().map(String::valueOf).collect(Collectors.joining(", ", "\"" + column + "\" IN (", ")"));
    }

    private Snapshot snapshot(Session.Work<List<LockRow>> readLocks, Function<List<LockRow>, String> txnQuery)
            throws SourceException {
        return session.run(connection -> {
            connection.execute(dialect.beginSnapshot());
            List<LockRow> locks = readLocks.on(connection);
            List<TxnRow> transactions = connection.query(txnQuery.apply(locks), Columns::asTransaction);
            connection.execute("COMMIT");
            RowLimit.check(Math.max(locks.size(), transactions.size()));
            return withFacts(connection, locks, transactions);
        });
    }

    /** The clock is read after the rows, so that no heartbeat in them lies in its future. */
    private Snapshot withFacts(OpenConnection connection, List<LockRow> locks, List<TxnRow> transactions)
            throws SQLException {
        long askedAt = ticker.millis();
        Dialect.Facts facts = dialect.facts(connection);
        ClockSample clock = new ClockSample(facts.nowMillis(), askedAt, ticker.millis());
        if (!connection.equals(lastReadOn)) {
            lastReadOn = connection;
            connectedSince = OptionalLong.of(askedAt);
        }
        if (askedAt >= schemaDueAt) {
            version = versionOf(connection);
            schemaDueAt = askedAt + SCHEMA_RECHECK;
        }
        return new Snapshot(
                locks,
                transactions,
                List.of(),
                clock,
                facts.readOnly() || (!multiPrimary && dialect.isReplicating(connection)),
                version != HiveVersion.V4 && facts.zoneOffset().isPresent(),
                facts.zoneOffset().orElse(0),
                version);
    }

    static HiveVersion versionOf(OpenConnection connection) throws SQLException {
        if (connection.widthsOf("HIVE_LOCKS").getOrDefault("HL_TABLE", 0) >= TABLE_NAME_WIDTH_SINCE_4) {
            return HiveVersion.V4;
        }
        return connection.widthsOf("TXNS").containsKey("TXN_TYPE") ? HiveVersion.V3_1 : HiveVersion.V2_3;
    }
}
