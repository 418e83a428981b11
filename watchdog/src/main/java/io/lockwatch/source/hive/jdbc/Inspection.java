package io.lockwatch.source.hive.jdbc;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.source.SourceException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What the doctor reads beyond the service's needs. An answer is empty if the user lacks the grant for it. */
public final class Inspection implements AutoCloseable {
    private static final int LIST_LIMIT = 10_000;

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

    private <T> Optional<T> ifGranted(Session.Work<T> work) throws SourceException {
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
