package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What the doctor and the survey read, beyond the locks. An answer is empty if the user lacks the grant for it. */
public final class Inspection implements AutoCloseable {
    public static final String REBUILD_LOCKS = "MATERIALIZATION_REBUILD_LOCKS";
    public static final int TABLE_LIMIT = 200_000;

    private static final int LIST_LIMIT = 10_000;

    /** The lock that a rebuild holds on a materialized view. */
    public record RebuildLock(long txn, String view) {}

    /** A table whose writers are told to take no lock. */
    public record LockFreeTable(String name, String metadataLocation) {}

    private final Dialect dialect;
    private final DatabaseLogin login;
    private final Session session;

    public Inspection(Dialect dialect, DatabaseLogin login) {
        this.dialect = dialect;
        this.login = login;
        session = new Session(dialect, login);
    }

    /** Such as "PostgreSQL 17.2". */
    public String product() throws SourceException {
        return session.run(link -> {
            DatabaseMetaData server = link.connection().getMetaData();
            String version = server.getDatabaseProductVersion();
            return (version.contains("MariaDB") ? "MariaDB" : server.getDatabaseProductName()) + " "
                    + version.replaceFirst("^5\\.5\\.5-", "").split("[- ]", 2)[0];
        });
    }

    public boolean mayRead(String table) throws SourceException {
        return ifGranted(link -> link.query("SELECT * FROM \"" + table + "\" LIMIT 0", row -> true))
                .isPresent();
    }

    public boolean mayDelete() throws SourceException {
        return ifGranted(link -> {
                    dialect.tryDelete(link);
                    return true;
                })
                .isPresent();
    }

    /** The statement that lets the user stream changes, if it may not. */
    public Optional<String> missingStreamGrant() throws SourceException {
        return session.run(link -> dialect.missingStreamGrant(link, login));
    }

    /** Whether the user can see that a fence is installed, but may not do all that relying on it takes. */
    public boolean lacksFenceGrants() throws SourceException {
        return session.run(link -> new FenceReader(link, dialect).lacksGrants());
    }

    public String grant(String privileges, String table) throws SourceException {
        return session.run(link -> dialect.grant(link, login, privileges, table));
    }

    /** A statement with the names that this database has. */
    public String spell(String sql) throws SourceException {
        return session.run(link -> link.spelling().apply(sql));
    }

    public Optional<String> schemaVersion() throws SourceException {
        return ifGranted(link -> link.query("SELECT * FROM \"VERSION\" LIMIT 1", row -> row.text("SCHEMA_VERSION")))
                .flatMap(rows -> rows.stream().findFirst());
    }

    /** Highest first. */
    public Optional<List<Long>> numbers(String table, String column) throws SourceException {
        return ifGranted(link -> link.query(
                "SELECT \"%s\" FROM \"%s\" ORDER BY 1 DESC LIMIT %d".formatted(column, table, LIST_LIMIT),
                row -> row.number(column)));
    }

    /** MySQL tells that only to a user who has a grant on the table, or on its database. */
    public boolean isMissing(String table) throws SourceException {
        return session.run(link -> {
            try {
                link.widthsOf(table);
                return false;
            } catch (SQLException e) {
                return dialect.classify(e) == Dialect.Refusal.NO_SUCH_TABLE;
            }
        });
    }

    public HiveVersion line() throws SourceException {
        return session.run(JdbcMetastore::versionOf);
    }

    /** Those whose transaction is not open. Before Hive 3.1 there is no such table, and so there are none. */
    public Optional<List<RebuildLock>> orphanedRebuildLocks() throws SourceException {
        if (line() == HiveVersion.V2_3) {
            return Optional.of(List.of());
        }
        return ifGranted(link -> link.query(
                "SELECT * FROM \"" + REBUILD_LOCKS
                        + "\" WHERE \"MRL_TXN_ID\" NOT IN (SELECT \"TXN_ID\" FROM \"TXNS\" WHERE \"TXN_STATE\" = 'o') ORDER BY 1 LIMIT 100",
                row -> new RebuildLock(
                        row.number("MRL_TXN_ID"),
                        (row.text("MRL_DB_NAME") + "." + row.text("MRL_TBL_NAME")).toLowerCase(Locale.ROOT))));
    }

    public OldSessions oldSessions(Duration atLeast) throws SourceException {
        return session.run(link -> dialect.oldSessions(link, login, atLeast));
    }

    /** The database may also tell so by failing as busy. */
    public Optional<Boolean> isBeingWritten(String db, String table) throws SourceException {
        return ifGranted(link -> dialect.isBeingWritten(link, Names.of(db, table)));
    }

    /** Every table, up to {@link #TABLE_LIMIT}. */
    public Optional<List<Target>> tables() throws SourceException {
        return ifGranted(link -> link.query(
                "SELECT d.\"NAME\", t.\"TBL_NAME\"" + TableRows.TABLES + " LIMIT " + TABLE_LIMIT,
                row -> new Target(row.text("NAME"), row.text("TBL_NAME"), null, LockType.UNKNOWN)));
    }

    /** The mutexes that have a row already. */
    public Optional<List<String>> mutexes() throws SourceException {
        return ifGranted(link ->
                link.query("SELECT DISTINCT \"MT_KEY1\" FROM \"AUX_TABLE\" LIMIT 100", row -> row.text("MT_KEY1")));
    }

    public Optional<Long> acidTables() throws SourceException {
        return ifGranted(link -> link.one(
                "SELECT COUNT(*) AS found FROM \"TABLE_PARAMS\" WHERE \"PARAM_KEY\" = 'transactional' AND LOWER(\"PARAM_VALUE\") = 'true'",
                row -> row.number("FOUND")));
    }

    /** Iceberg reads any value but "true" as false. */
    public Optional<List<LockFreeTable>> lockFreeTables() throws SourceException {
        return ifGranted(link -> link.query(
                "SELECT d.\"NAME\", t.\"TBL_NAME\", p.\"PARAM_VALUE\"" + TableRows.TABLES
                        + " JOIN \"TABLE_PARAMS\" s ON s.\"TBL_ID\" = t.\"TBL_ID\" AND s.\"PARAM_KEY\" = 'engine.hive.lock-enabled'"
                        + " AND LOWER(s.\"PARAM_VALUE\") <> 'true'" + TableRows.PARAMETERS
                        + " AND p.\"PARAM_KEY\" = 'metadata_location' ORDER BY 1, 2 LIMIT " + LIST_LIMIT,
                row -> new LockFreeTable(row.text("NAME") + "." + row.text("TBL_NAME"), row.text("PARAM_VALUE"))));
    }

    @Override
    public void close() {
        session.close();
    }

    public <T> Optional<T> ifGranted(Session.Work<T> work) throws SourceException {
        return session.run(link -> {
            try {
                return Optional.of(work.on(link));
            } catch (SQLException e) {
                Dialect.Refusal refusal = dialect.classify(e);
                if (refusal == Dialect.Refusal.NOT_GRANTED || refusal == Dialect.Refusal.NO_SUCH_TABLE) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}
