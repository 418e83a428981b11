package io.lockwatch.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Reads HIVE_LOCKS and TXNS without locking anything, and makes the one write that lockwatch ever makes. */
public final class MySqlMetastore implements Metastore, AutoCloseable {
    /** Per table. More would not fit the default heap. */
    static final int ROW_LIMIT = 250_000;

    private static final String SELECT = "SELECT /*+ MAX_EXECUTION_TIME(4000) */ * FROM ";
    private static final String LOCKS = SELECT + "HIVE_LOCKS";
    private static final String OPEN_TXNS = SELECT + "TXNS WHERE TXN_STATE = 'o'";
    private static final String LIMIT = " LIMIT " + (ROW_LIMIT + 1);

    /** Epoch time from UTC, because a local time is ambiguous when summer time ends. */
    private static final String FACTS = """
            SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000 AS NOW_MILLIS,
                   TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) AS ZONE_OFFSET,
                   @@GLOBAL.read_only AS READ_ONLY""";

    /**
     * The inner query locks the request's rows and compares them with what was judged. A heartbeat that is being
     * written makes it wait, and then fail the comparison.
     */
    private static final String GUARDED_DELETE = """
            DELETE doomed FROM HIVE_LOCKS doomed
            JOIN (SELECT COUNT(*) AS parts, SUM(HL_LOCK_STATE = ? AND COALESCE(HL_TXNID, 0) = 0) AS alike,
                         MIN(HL_LAST_HEARTBEAT) AS oldest, MAX(HL_LAST_HEARTBEAT) AS newest
                  FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = ? FOR UPDATE) found
              ON found.parts = ? AND found.alike = found.parts AND found.oldest = ? AND found.newest = ?
            WHERE doomed.HL_LOCK_EXT_ID = ?""";

    private static final String TABLE_OWNER = """
            SELECT /*+ MAX_EXECUTION_TIME(1000) */ t.OWNER FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID
            WHERE d.NAME = LOWER(?) AND t.TBL_NAME = LOWER(?) LIMIT 1""";

    /** Hive 4.0 widened HL_TABLE to this. Asking the VERSION table would take one more grant. */
    private static final int TABLE_NAME_WIDTH_SINCE_4 = 256;

    private final Session session;
    private final Ticker ticker;

    public MySqlMetastore(DatabaseLogin login, Ticker ticker) {
        this.session = new Session(login);
        this.ticker = ticker;
    }

    @Override
    public Snapshot readAll() throws MetastoreException {
        return snapshot(LOCKS + LIMIT, OPEN_TXNS + LIMIT);
    }

    @Override
    public Snapshot read(Subject subject) throws MetastoreException {
        return subject.isTransaction()
                ? snapshot(LOCKS + " WHERE HL_TXNID = ?", OPEN_TXNS + " AND TXN_ID = ?", subject.id())
                : snapshot(
                        LOCKS + " WHERE HL_LOCK_EXT_ID = ?",
                        OPEN_TXNS + " AND TXN_ID IN (SELECT HL_TXNID FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = ?)",
                        subject.id());
    }

    @Override
    public boolean deleteIfUnchanged(LockRequest judged) throws MetastoreException {
        LongSummaryStatistics heartbeats =
                judged.rows().stream().mapToLong(LockRow::heartbeat).summaryStatistics();
        return session.run(connection -> {
            // This level locks no gaps, so new requests never wait. A server that logs statements refuses it.
            if (!Session.query(connection, "SELECT @@binlog_format AS FORMAT", row -> row.text("FORMAT"))
                    .contains("STATEMENT")) {
                Session.execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            }
            try (PreparedStatement delete = connection.prepareStatement(GUARDED_DELETE)) {
                delete.setString(1, judged.first().state());
                delete.setLong(2, judged.id());
                delete.setLong(3, heartbeats.getCount());
                delete.setLong(4, heartbeats.getMin());
                delete.setLong(5, heartbeats.getMax());
                delete.setLong(6, judged.id());
                return delete.executeUpdate() > 0;
            }
        });
    }

    /** Empty if there is none, or if the optional grants on TBLS and DBS are missing. */
    public Optional<String> ownerOf(Target target) {
        try {
            return session.run(connection -> {
                try (PreparedStatement query = connection.prepareStatement(TABLE_OWNER)) {
                    query.setString(1, target.db());
                    query.setString(2, target.table());
                    try (ResultSet rows = query.executeQuery()) {
                        return rows.next()
                                ? Optional.ofNullable(rows.getString(1)).filter(owner -> !owner.isBlank())
                                : Optional.empty();
                    }
                } catch (SQLSyntaxErrorException notGranted) {
                    return Optional.empty();
                }
            });
        } catch (MetastoreException e) {
            return Optional.empty();
        }
    }

    /** Fails if the user may not read both tables, or, when asked, may not delete. It changes nothing. */
    public void checkGrants(boolean delete) throws MetastoreException {
        snapshot(LOCKS + " LIMIT 0", OPEN_TXNS + " LIMIT 0");
        if (delete) {
            session.run(MySqlMetastore::explainDelete);
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private static boolean explainDelete(Connection connection) throws SQLException {
        try {
            Session.execute(connection, "EXPLAIN DELETE FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = 0");
        } catch (SQLException e) {
            // A read-only server is reported while running: it may be promoted.
            if (e.getErrorCode() != MysqlErrorNumbers.ER_OPTION_PREVENTS_STATEMENT) {
                throw e;
            }
        }
        return true;
    }

    private Snapshot snapshot(String lockQuery, String txnQuery, long... parameters) throws MetastoreException {
        return session.run(connection -> {
            Session.execute(connection, "START TRANSACTION READ ONLY");
            List<LockRow> locks = Session.query(connection, lockQuery, Columns::asLock, parameters);
            List<TxnRow> transactions = Session.query(connection, txnQuery, Columns::asTransaction, parameters);
            Session.execute(connection, "COMMIT");
            if (Math.max(locks.size(), transactions.size()) > ROW_LIMIT) {
                throw new MetastoreException(
                        MetastoreException.Kind.MISCONFIGURED,
                        "The metastore has more than " + ROW_LIMIT
                                + " lock rows or open transactions, which is lockwatch's limit. Run its housekeeper once to thin them out.");
            }
            return withFacts(connection, locks, transactions);
        });
    }

    /** The clock is read after the rows, so that no heartbeat in them lies in its future. */
    private Snapshot withFacts(Connection connection, List<LockRow> locks, List<TxnRow> transactions)
            throws SQLException {
        record Facts(ClockSample clock, boolean inUtc, boolean readOnly) {}
        long askedAt = ticker.millis();
        Facts facts = Session.query(
                        connection,
                        FACTS,
                        row -> new Facts(
                                new ClockSample(row.number("NOW_MILLIS"), askedAt, ticker.millis()),
                                row.number("ZONE_OFFSET") == 0,
                                row.number("READ_ONLY") != 0))
                .get(0);
        return new Snapshot(
                locks, transactions, facts.clock(), facts.readOnly(), !facts.inUtc() && isBeforeHive4(connection));
    }

    private static boolean isBeforeHive4(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT HL_TABLE FROM HIVE_LOCKS LIMIT 0")) {
            return none.getMetaData().getPrecision(1) < TABLE_NAME_WIDTH_SINCE_4;
        }
    }
}
