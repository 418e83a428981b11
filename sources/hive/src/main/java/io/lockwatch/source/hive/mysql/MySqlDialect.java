package io.lockwatch.source.hive.mysql;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.jdbc.DatabaseErrors;
import io.lockwatch.source.hive.jdbc.Dialect;
import io.lockwatch.source.hive.jdbc.FenceDialect;
import io.lockwatch.source.hive.jdbc.JudgedRows;
import io.lockwatch.source.hive.jdbc.Names;
import io.lockwatch.source.hive.jdbc.OldSessions;
import io.lockwatch.source.hive.jdbc.OpenConnection;
import io.lockwatch.source.hive.jdbc.Session;
import io.lockwatch.source.hive.jdbc.TableRows;
import io.lockwatch.source.hive.settings.DatabaseKind;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;

/** MySQL and MariaDB. The URL picks the driver, but either driver may lead to either server. */
public enum MySqlDialect implements Dialect {
    INSTANCE;

    private static final int IMPOSSIBLE_STRING_CONVERSION = 3988;
    private static final int MARIADB_STATEMENT_TIMEOUT = 1969;
    private static final int MARIADB_FETCH_SIZE = 1_000;

    /** Epoch time from UTC, because a local time is ambiguous when summer time ends. */
    private static final String FACTS = """
            SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000 AS NOW_MILLIS,
                   TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) AS ZONE_OFFSET,
                   CONCAT(@@GLOBAL.read_only) NOT IN ('0', 'OFF') OR @@GLOBAL.innodb_read_only AS READ_ONLY""";

    /** The inner query locks the request's rows. A heartbeat that is being written makes it wait, and then compare unequal. */
    private static final String GUARDED_DELETE = "DELETE doomed FROM HIVE_LOCKS doomed JOIN (" + JudgedRows.SUMMARY
            + " FOR UPDATE) found WHERE " + JudgedRows.UNCHANGED;

    /**
     * With a NOWAIT clause it fails at once if another transaction has written one of these rows, and holds its own shared
     * locks only while it runs. The columns are in no index, so that the rows themselves are tried. Without the
     * hint, a small TABLE_PARAMS is scanned whole, and a commit to any other table would be in the way.
     */
    private static final String TRY_ROWS = "SELECT COUNT(t.CREATE_TIME + LENGTH(p.PARAM_VALUE))" + TableRows.TABLES
            + TableRows.PARAMETERS.replace(" ON ", " FORCE INDEX (PRIMARY) ON ");

    @Override
    public OpenConnection open(DatabaseLogin login) throws SQLException {
        Properties properties = login.driverProperties();
        properties.setProperty("connectTimeout", Integer.toString(CONNECT_SECONDS * 1_000));
        properties.setProperty("socketTimeout", Integer.toString(SOCKET_SECONDS * 1_000));
        // URLs copied from a hive-site.xml carry these. lockwatch creates nothing, and repeats no statement unawares.
        properties.setProperty("createDatabaseIfNotExist", "false");
        properties.setProperty("autoReconnect", "false");
        properties.setProperty("transactionReplay", "false");
        properties.setProperty("allowLocalInfile", "false");
        // Else the driver sends two more statements with each query that it reads row by row.
        properties.setProperty("netTimeoutForStreamingResults", "0");
        boolean ownDriver = login.kind() == DatabaseKind.MYSQL;
        Connection connection = ownDriver
                ? new com.mysql.cj.jdbc.Driver().connect(login.url().reveal(), properties)
                : new org.mariadb.jdbc.Driver().connect(login.bareUrl(), properties);
        return Session.prepare(requireNonNull(connection), plain -> {
            ServerKind.requireMySql(plain);
            plain.execute("SET SESSION innodb_lock_wait_timeout = %d, lock_wait_timeout = %1$d, %s"
                    .formatted(
                            LOCK_WAIT_SECONDS,
                            isMariaDb(plain)
                                    ? "max_statement_time = " + STATEMENT_SECONDS
                                    : "max_execution_time = " + STATEMENT_SECONDS * 1_000));
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            return new OpenConnection(
                    connection, sql -> sql.replace("\"", ""), ownDriver ? Integer.MIN_VALUE : MARIADB_FETCH_SIZE);
        });
    }

    @Override
    public Refusal classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case MysqlErrorNumbers.ER_NO_SUCH_TABLE, MysqlErrorNumbers.ER_BAD_FIELD_ERROR -> Refusal.NO_SUCH_TABLE;
            case MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR, MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR ->
                Refusal.NOT_GRANTED;
            case MysqlErrorNumbers.ER_ACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_ACCESS_DENIED_NO_PASSWORD_ERROR,
                    MysqlErrorNumbers.ER_NO_SUCH_USER,
                    MysqlErrorNumbers.ER_VIEW_INVALID,
                    MysqlErrorNumbers.ER_PROCACCESS_DENIED_ERROR -> Refusal.BROKEN;
            case MysqlErrorNumbers.ER_PARSE_ERROR -> Refusal.NO_SUCH_SYNTAX;
            case MysqlErrorNumbers.ER_CANT_AGGREGATE_2COLLATIONS,
                    MysqlErrorNumbers.ER_CANT_AGGREGATE_3COLLATIONS,
                    MysqlErrorNumbers.ER_CANT_AGGREGATE_NCOLLATIONS,
                    IMPOSSIBLE_STRING_CONVERSION -> Refusal.UNSTORABLE_NAME;
            case MysqlErrorNumbers.ER_LOCK_NOWAIT,
                    MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT,
                    MysqlErrorNumbers.ER_LOCK_DEADLOCK,
                    MysqlErrorNumbers.ER_QUERY_TIMEOUT,
                    MARIADB_STATEMENT_TIMEOUT -> Refusal.BUSY;
            default -> Refusal.OTHER;
        };
    }

    @Override
    public SourceException explain(SQLException error, DatabaseLogin login) {
        DatabaseErrors errors = errors(error, login);
        if (error instanceof ServerKind.NotMySql) {
            return new SourceException(
                    SourceException.Kind.MISCONFIGURED,
                    "The database at " + login.address() + " (" + errors.firstLine()
                            + ") only speaks MySQL's protocol, and a"
                            + " release rests on InnoDB's locks. Leave url out, and give the metastore's thrift address alone.");
        }
        return switch (error.getErrorCode()) {
            // For a user that does not exist, MySQL picks a login plug-in at random, and may pick one that is off.
            case MysqlErrorNumbers.ER_ACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_ACCESS_DENIED_NO_PASSWORD_ERROR,
                    MysqlErrorNumbers.ER_PLUGIN_IS_NOT_LOADED -> errors.accessDenied();
            case MysqlErrorNumbers.ER_BAD_DB_ERROR, MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR ->
                errors.noSuchDatabase();
            // The limit on a statement's time is set as a connection opens, and older servers lack it.
            case MysqlErrorNumbers.ER_UNKNOWN_SYSTEM_VARIABLE -> errors.tooOld("MySQL 5.7.8 or MariaDB 10.1.1");
            default -> errors.of(classify(error));
        };
    }

    @Override
    public Facts facts(OpenConnection link) throws SQLException {
        return link.one(
                FACTS,
                row -> new Facts(
                        row.number("NOW_MILLIS"),
                        OptionalLong.of(row.number("ZONE_OFFSET") * 1_000),
                        row.flag("READ_ONLY")));
    }

    /** A replica that has been promoted has stopped fetching, even if its old settings are still there. */
    @Override
    public boolean isReplicating(OpenConnection link) throws SQLException {
        try {
            return link
                    .query("SHOW REPLICA STATUS", row -> row.text("REPLICA_IO_RUNNING") + row.text("SLAVE_IO_RUNNING"))
                    .stream()
                    .anyMatch(state -> state.equals("Yes") || state.equals("Connecting"));
        } catch (SQLException e) {
            // The grant for this is optional, and servers before 8.0.22 spell the statement otherwise.
            if (e.getErrorCode() == MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR
                    || e.getErrorCode() == MysqlErrorNumbers.ER_PARSE_ERROR) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public boolean hasOtherPrimaries(OpenConnection link) throws SQLException {
        return ServerKind.hasOtherPrimaries(link);
    }

    @Override
    public long hostsWithPools(OpenConnection link, int size) throws SQLException {
        return MySqlSessions.hostsWithPools(link, size);
    }

    @Override
    public String beginSnapshot() {
        return "START TRANSACTION READ ONLY";
    }

    @Override
    public boolean deleteIfUnchanged(OpenConnection link, LockRequest judged) throws SQLException {
        // This level locks no gaps, so new requests never wait. A server that logs statements refuses it.
        if (!link.one("SELECT @@binlog_format AS FORMAT", row -> row.text("FORMAT"))
                .equals("STATEMENT")) {
            link.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        return link.update(GUARDED_DELETE, JudgedRows.parameters(judged)) > 0;
    }

    @Override
    public void tryDelete(OpenConnection link) throws SQLException {
        try {
            link.execute("EXPLAIN DELETE FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = 0");
        } catch (SQLException e) {
            // A read-only server is reported while running: it may be promoted.
            if (e.getErrorCode() != MysqlErrorNumbers.ER_OPTION_PREVENTS_STATEMENT) {
                throw e;
            }
        }
    }

    @Override
    public boolean isBeingWritten(OpenConnection link, Names tables) throws SQLException {
        link.query(
                TRY_ROWS
                        + tables.where()
                        + (isMariaDb(link) ? " LOCK IN SHARE MODE NOWAIT" : " FOR SHARE OF t, p NOWAIT"),
                row -> true,
                tables.parameters());
        return false;
    }

    @Override
    public ChangeLog changeLog(OpenConnection link, DatabaseLogin login) throws SQLException {
        return new ChangeLog(
                isMariaDb(link) ? DatabaseKind.MARIADB : DatabaseKind.MYSQL,
                login.database(),
                !link.one("SHOW SESSION STATUS LIKE 'Ssl_cipher'", row -> row.text("VALUE"))
                        .isEmpty(),
                BinlogCheck.obstacle(link, login),
                new TableRows(link, this).areReadable()
                        ? Optional.empty()
                        : Optional.of("GRANT SELECT on TABLE_PARAMS, TBLS and DBS."));
    }

    @Override
    public String grant(OpenConnection link, DatabaseLogin login, String privileges, String table) {
        return "GRANT " + privileges + " ON `" + login.database().replace("`", "``") + "`." + table + " TO "
                + account(link, login.user()) + ";";
    }

    @Override
    public Optional<String> missingStreamGrant(OpenConnection link, DatabaseLogin login) throws SQLException {
        return BinlogCheck.missingGrant(link, login.user());
    }

    @Override
    public OldSessions oldSessions(OpenConnection link, DatabaseLogin login, Duration atLeast) throws SQLException {
        return MySqlSessions.old(link, login, atLeast);
    }

    @Override
    public FenceDialect fence() {
        return MySqlFence.INSTANCE;
    }

    /** The name with its host, which a grant must repeat. */
    static String account(OpenConnection link, String user) {
        try {
            return "'"
                    + link.one("SELECT CURRENT_USER() AS ACCOUNT", row -> row.text("ACCOUNT"))
                            .replace("'", "''")
                            .replaceFirst("@([^@]*)$", "'@'$1")
                    + "'";
        } catch (SQLException e) {
            return user;
        }
    }

    /** The drivers know this from the handshake. */
    static boolean isMariaDb(OpenConnection link) throws SQLException {
        return link.connection().getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    static DatabaseErrors errors(SQLException error, DatabaseLogin login) {
        return new DatabaseErrors(error, login, error.getErrorCode() > 0);
    }
}
