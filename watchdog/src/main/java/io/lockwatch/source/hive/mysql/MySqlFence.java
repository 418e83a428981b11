package io.lockwatch.source.hive.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.source.SourceException.Kind;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.Fence;
import io.lockwatch.source.hive.jdbc.FenceView;
import io.lockwatch.source.hive.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The fence on MySQL and MariaDB. */
public final class MySqlFence implements Fence {

    private final Session session;
    private final DatabaseLogin login;

    public MySqlFence(DatabaseLogin login) {
        this.login = login;
        session = new Session(MySqlDialect.INSTANCE, login);
    }

    @Override
    public FenceState state() throws SourceException {
        return session.run(link -> FenceView.read(link, MySqlDialect.INSTANCE));
    }

    @Override
    public void install(boolean asDefiner) throws SourceException {
        change(new FenceScript(login.database(), asDefiner, session.run(MySqlDialect::isMariaDb)).statements());
    }

    @Override
    public void recordProof(boolean passed) throws SourceException {
        change(List.of(
                passed
                        ? "REPLACE INTO LOCKWATCH_FENCE_PROOF SELECT DIGEST, UNIX_TIMESTAMP() * 1000 FROM (SELECT LOCKWATCH_FENCE_DIGEST() AS DIGEST) installed"
                        : "DELETE FROM LOCKWATCH_FENCE_PROOF"));
    }

    @Override
    public void setExempt(String table, boolean exempt) throws SourceException {
        change(
                List.of(
                        exempt
                                ? "REPLACE INTO LOCKWATCH_FENCE_EXEMPT VALUES (LOWER(?))"
                                : "DELETE FROM LOCKWATCH_FENCE_EXEMPT WHERE TABLE_NAME = LOWER(?)"),
                table);
    }

    /** The triggers go first, since they need all the rest. */
    @Override
    public void dropCode() throws SourceException {
        change(Stream.concat(
                        FenceScript.TRIGGERS.stream().map("DROP TRIGGER IF EXISTS "::concat),
                        Stream.of(
                                "DROP VIEW IF EXISTS LOCKWATCH_FENCE",
                                "DROP FUNCTION IF EXISTS LOCKWATCH_FENCE_DIGEST"))
                .toList());
    }

    @Override
    public void remove() throws SourceException {
        dropCode();
        change(List.of("DROP TABLE IF EXISTS LOCKWATCH_FENCE_PROOF, LOCKWATCH_FENCE_EXEMPT, LOCKWATCH_FENCE_MEMORY"));
        session.run(link -> {
            try {
                link.execute("DROP USER IF EXISTS " + new FenceScript(login.database(), false).account());
                return true;
            } catch (SQLException e) {
                // Who may not drop accounts has installed with --as-definer, or leaves a locked one behind.
                if (e.getErrorCode() != MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR) {
                    throw e;
                }
                return false;
            }
        });
    }

    @Override
    public void close() {
        session.close();
    }

    private void change(List<String> statements, String... parameters) throws SourceException {
        session.run(link -> {
            // While DDL waits for TABLE_PARAMS, the metastore waits behind it. This is the least that MySQL allows.
            link.execute("SET SESSION lock_wait_timeout = 1");
            for (String sql : statements) {
                try {
                    link.update(sql, (Object[]) parameters);
                } catch (SQLException e) {
                    throw explain(e);
                }
            }
            return true;
        });
    }

    private SourceException explain(SQLException error) {
        return switch (error.getErrorCode()) {
            case MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT -> Fence.busy();
            case MysqlErrorNumbers.ER_BINLOG_CREATE_ROUTINE_NEED_SUPER ->
                new SourceException(
                        Kind.MISCONFIGURED,
                        "With the binlog on, the server lets user " + login.user()
                                + " create no trigger. Set log_bin_trust_function_creators = 1, or use an account with SUPER.");
            case MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_PROCACCESS_DENIED_ERROR ->
                new SourceException(
                        Kind.MISCONFIGURED,
                        "User " + login.user() + " may not change the fence: "
                                + MySqlDialect.complaints(error, login).firstLine()
                                + ". Use an administrator, or the metastore's own user (to install, with --as-definer). 'lockwatch fence sql' lists the privileges.");
            default -> MySqlDialect.INSTANCE.explain(error, login);
        };
    }
}
