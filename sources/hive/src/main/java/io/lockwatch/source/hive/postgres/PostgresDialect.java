package io.lockwatch.source.hive.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;

/** PostgreSQL. It locks a row only for a user who may update it, so nothing here locks one. */
public enum PostgresDialect implements Dialect {
    INSTANCE;

    private static final String SERIALIZATION_FAILURE = "40001";

    /** Before Hive 4.0, the names of the lock and transaction tables and their columns are in lower case. */
    private static final Pattern TRANSACTION_NAME = Pattern.compile(
            "\"(HIVE_LOCKS|TXNS|HL_\\w+|TXN_\\w+|NEXT_\\w+|(NL|NTXN|NCQ)_NEXT|AUX_TABLE|MT_KEY1"
                    + "|MATERIALIZATION_REBUILD_LOCKS|MRL_\\w+|COMPACTION_QUEUE|COMPLETED_COMPACTIONS|(CQ|CC|TC)_\\w+)\"");

    private static final String FACTS = """
            SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now_millis,
                   current_setting('transaction_read_only')::boolean AS read_only""";

    private static final String LIMITS =
            "SET lock_timeout = '%ds'; SET statement_timeout = '%ds'; SET idle_in_transaction_session_timeout = '%ds'"
                    .formatted(LOCK_WAIT_SECONDS, STATEMENT_SECONDS, 2 * SOCKET_SECONDS);

    /** A pooler such as PgBouncer keeps no session's settings, so a transaction sets its own. */
    private static final String BEGIN =
            "START TRANSACTION ISOLATION LEVEL REPEATABLE READ; " + LIMITS.replace("SET", "SET LOCAL");

    /** At that level it fails if a row that it has compared is written meanwhile. All of it is sent at once, so no row stays locked for lockwatch. */
    private static final String GUARDED_DELETE = BEGIN + "; DELETE FROM \"HIVE_LOCKS\" doomed USING ("
            + JudgedRows.SUMMARY + ") found WHERE " + JudgedRows.UNCHANGED + "; COMMIT";

    /** A row's xmax names the transaction that has written it, and that holds a lock on its own id until it ends. */
    private static final String WRITERS = "SELECT 1" + TableRows.TABLES + TableRows.PARAMETERS + "%s" + """
             AND EXISTS (SELECT FROM pg_locks WHERE locktype = 'transactionid' AND granted
                         AND (transactionid = t.xmax OR transactionid = p.xmax)) LIMIT 1""";

    private static final String OLD_SESSIONS = """
            SELECT pid, usename || '@' || COALESCE(host(client_addr), 'local') AS client, extract(epoch FROM now() - state_change)::bigint AS idle,
              extract(epoch FROM now() - xact_start)::bigint AS age,
              (SELECT COUNT(*) FROM pg_stat_activity w WHERE w.wait_event_type = 'Lock' AND a.pid = ANY (pg_blocking_pids(w.pid))) AS waiters
            FROM pg_stat_activity a
            WHERE datname = current_database() AND wait_event_type IS DISTINCT FROM 'Lock' AND backend_xid IS NOT NULL
              AND extract(epoch FROM now() - xact_start) >= ?
              AND EXISTS (SELECT FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
                          WHERE l.pid = a.pid AND l.mode <> 'AccessShareLock' AND UPPER(c.relname) IN (%s))
            ORDER BY xact_start LIMIT 100""".formatted(OldSessions.TABLES);

    @Override
    public OpenConnection open(DatabaseLogin login) throws SQLException {
        Properties properties = login.driverProperties();
        properties.setProperty("connectTimeout", Integer.toString(CONNECT_SECONDS));
        properties.setProperty("socketTimeout", Integer.toString(SOCKET_SECONDS));
        properties.setProperty("ApplicationName", "lockwatch");
        // A prepared "SELECT *" would fail once after an upgrade has added a column.
        properties.setProperty("prepareThreshold", "0");
        Connection connection = requireNonNull(new Driver().connect(login.bareUrl(), properties));
        return Session.prepare(connection, plain -> {
            plain.execute(LIMITS + "; SET default_transaction_isolation = 'repeatable read'");

            boolean lowerCase = plain.one(
                    "SELECT to_regclass('\"HIVE_LOCKS\"') IS NULL AND to_regclass('hive_locks') IS NOT NULL AS old",
                    row -> row.flag("OLD"));
            return new OpenConnection(
                    connection, lowerCase ? PostgresDialect::beforeHive4 : UnaryOperator.identity(), 0);
        });
    }

    @Override
    public Refusal classify(SQLException error) {
        return switch (requireNonNullElse(error.getSQLState(), "")) {
            case "42P01", "42703" -> Refusal.NO_SUCH_TABLE;
            case "42501" -> Refusal.NOT_GRANTED;
            case "55P03", "57014", "40P01", SERIALIZATION_FAILURE -> Refusal.BUSY;
            default -> Refusal.OTHER;
        };
    }

    @Override
    public SourceException explain(SQLException error, DatabaseLogin login) {
        DatabaseErrors errors = errors(error, login);
        // The driver turns a login down itself when the server asks for a password and it has none.
        boolean noPassword =
                "08004".equals(error.getSQLState()) && errors.firstLine().contains("password");
        if (noPassword || "28P01".equals(error.getSQLState())) {
            return errors.accessDenied();
        }
        return "3D000".equals(error.getSQLState()) ? errors.noSuchDatabase() : errors.of(classify(error));
    }

    @Override
    public Facts facts(OpenConnection link) throws SQLException {
        return link.one(FACTS, row -> new Facts(row.number("NOW_MILLIS"), OptionalLong.empty(), row.flag("READ_ONLY")));
    }

    @Override
    public boolean isReplicating(OpenConnection link) throws SQLException {
        try {
            return !link.query("""
                    SELECT 1 FROM pg_subscription_rel r JOIN pg_subscription s ON s.oid = r.srsubid
                    WHERE s.subenabled AND r.srrelid = '"HIVE_LOCKS"'::regclass""", row -> true).isEmpty();
        } catch (SQLException e) {
            // Older servers show subscriptions to administrators only.
            if (classify(e) == Refusal.NOT_GRANTED) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public boolean hasOtherPrimaries(OpenConnection link) {
        return false;
    }

    @Override
    public long hostsWithPools(OpenConnection link, int size) throws SQLException {
        return link.one("""
                SELECT count(*) AS hosts FROM (
                  SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename <> current_user AND client_addr IS NOT NULL
                  GROUP BY client_addr HAVING count(*) >= ?) pools""", row -> row.number("HOSTS"), size);
    }

    @Override
    public String beginSnapshot() {
        return BEGIN + "; SET TRANSACTION READ ONLY";
    }

    @Override
    public boolean deleteIfUnchanged(OpenConnection link, LockRequest judged) throws SQLException {
        try {
            return link.update(GUARDED_DELETE, JudgedRows.parameters(judged)) > 0;
        } catch (SQLException e) {
            if (SERIALIZATION_FAILURE.equals(e.getSQLState())) {
                link.execute("ROLLBACK");
                return false;
            }
            throw e;
        }
    }

    @Override
    public void tryDelete(OpenConnection link) throws SQLException {
        // A read-only server is reported while running: it may be promoted.
        if (!facts(link).readOnly()) {
            link.execute("EXPLAIN DELETE FROM \"HIVE_LOCKS\" WHERE false");
        }
    }

    @Override
    public boolean isBeingWritten(OpenConnection link, Names tables) throws SQLException {
        return !link.query(WRITERS.formatted(tables.where()), row -> true, tables.parameters())
                .isEmpty();
    }

    @Override
    public ChangeLog changeLog(OpenConnection link, DatabaseLogin login) throws SQLException {
        return WalCheck.of(link, login, new TableRows(link, this).areReadable());
    }

    @Override
    public String grant(OpenConnection link, DatabaseLogin login, String privileges, String table) {
        String name = table.startsWith("LOCKWATCH")
                ? table.toLowerCase(Locale.ROOT)
                : link.spelling().apply("\"" + table + "\"");
        return "GRANT " + privileges + " ON " + name + " TO " + quoted(login.user()) + ";";
    }

    @Override
    public Optional<String> missingStreamGrant(OpenConnection link, DatabaseLogin login) throws SQLException {
        return WalCheck.missingGrant(link, login);
    }

    @Override
    public OldSessions oldSessions(OpenConnection link, DatabaseLogin login, Duration atLeast) throws SQLException {
        if (!link.one("SELECT pg_has_role('pg_read_all_stats', 'USAGE') AS sees", row -> row.flag("SEES"))) {
            return new OldSessions(List.of(), Optional.of("GRANT pg_read_all_stats TO " + quoted(login.user()) + ";"));
        }
        return new OldSessions(
                link.query(
                        OLD_SESSIONS,
                        row -> new OldSessions.Old(
                                row.number("PID"),
                                row.text("CLIENT"),
                                Duration.ofSeconds(row.number("AGE")),
                                Duration.ofSeconds(row.number("IDLE")),
                                row.number("WAITERS"),
                                "SELECT pg_terminate_backend(" + row.number("PID") + ");"),
                        atLeast.toSeconds()),
                Optional.empty());
    }

    @Override
    public FenceDialect fence() {
        return PostgresFence.INSTANCE;
    }

    static String quoted(String name) {
        return "\"" + name.replace("\"", "\"\"") + "\"";
    }

    static DatabaseErrors errors(SQLException error, DatabaseLogin login) {
        return new DatabaseErrors(
                error, login, error instanceof PSQLException own && own.getServerErrorMessage() != null);
    }

    private static String beforeHive4(String sql) {
        return TRANSACTION_NAME.matcher(sql).replaceAll(name -> name.group(1).toLowerCase(Locale.ROOT));
    }
}
