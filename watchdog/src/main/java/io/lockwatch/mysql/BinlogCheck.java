package io.lockwatch.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.release.MetastoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Finds out whether the binlog can be streamed. Debezium would find some of this out only after it has started. */
public final class BinlogCheck {
    private BinlogCheck() {}

    /** Why it cannot, with the fix. */
    public static Optional<String> obstacle(DatabaseLogin login) throws MetastoreException {
        try (Session session = new Session(login)) {
            return session.run(connection -> {
                Optional<String> setting = wrongSetting(connection);
                return setting.isPresent() ? setting : missingGrant(connection, login.user());
            });
        }
    }

    private static Optional<String> wrongSetting(Connection connection) throws SQLException {
        String sql =
                "SELECT @@GLOBAL.log_bin AS LOGGING, @@GLOBAL.binlog_format AS FORMAT, @@GLOBAL.binlog_row_image AS IMAGE";
        return Session.<Optional<String>>query(connection, sql, row -> {
                    if (row.number("LOGGING") == 0) {
                        return Optional.of("The binlog is off. Start MySQL with log_bin to stream changes.");
                    }
                    if (!row.text("FORMAT").equals("ROW")) {
                        return Optional.of("The binlog is not row-based. Set binlog_format = ROW to stream changes.");
                    }
                    return row.text("IMAGE").equals("FULL")
                            ? Optional.empty()
                            : Optional.of(
                                    "The binlog holds partial rows. Set binlog_row_image = FULL to stream changes.");
                })
                .get(0);
    }

    private static Optional<String> missingGrant(Connection connection, String user) throws SQLException {
        try {
            Session.execute(connection, "SHOW BINARY LOGS");
            Session.execute(connection, "SHOW BINLOG EVENTS LIMIT 1");
            return Optional.empty();
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR) {
                throw e;
            }
            return Optional.of(
                    "User " + user
                            + " may not read the binlog. GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* to stream changes.");
        }
    }
}
