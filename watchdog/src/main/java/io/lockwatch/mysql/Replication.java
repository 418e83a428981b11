package io.lockwatch.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import java.sql.Connection;
import java.sql.SQLException;

/** Finds a replica that does not say so by being read-only. */
final class Replication {
    private Replication() {}

    /** A replica that has been promoted has stopped fetching, even if its old settings are still there. */
    static boolean isFetching(Connection connection) throws SQLException {
        try {
            return Session.query(
                            connection,
                            "SHOW REPLICA STATUS",
                            row -> row.text("REPLICA_IO_RUNNING") + row.text("SLAVE_IO_RUNNING"))
                    .stream()
                    .anyMatch(state -> state.equals("Yes") || state.equals("Connecting"));
        } catch (SQLException e) {
            // REPLICATION CLIENT is optional, and servers before 8.0.22 spell the statement otherwise.
            if (e.getErrorCode() == MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR
                    || e.getErrorCode() == MysqlErrorNumbers.ER_PARSE_ERROR) {
                return false;
            }
            throw e;
        }
    }
}
