package io.lockwatch.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.core.commits.FenceState;
import io.lockwatch.core.commits.TableName;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.events.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Optional;

/** Reads single tables' rows in TBLS, DBS and TABLE_PARAMS. The grants for that are optional. */
final class TableRows {
    private static final String SELECT = "SELECT /*+ MAX_EXECUTION_TIME(1000) */ ";
    private static final String TABLES = " FROM DBS d JOIN TBLS t ON t.DB_ID = d.DB_ID";
    private static final String NAMED = " WHERE d.NAME = LOWER(?) AND t.TBL_NAME = LOWER(?)";
    private static final String POINTERS = SELECT + "p.PARAM_VALUE" + TABLES
            + " LEFT JOIN TABLE_PARAMS p ON p.TBL_ID = t.TBL_ID AND p.PARAM_KEY = 'metadata_location'" + NAMED;
    /**
     * Fails at once if another transaction has written one of these rows, and holds its own shared locks only while it
     * runs. The columns are in no index, so that the rows themselves are tried.
     */
    private static final String TRY_ROWS = SELECT + "COUNT(t.CREATE_TIME + LENGTH(p.PARAM_VALUE))" + TABLES
            + " LEFT JOIN TABLE_PARAMS p ON p.TBL_ID = t.TBL_ID" + NAMED + " FOR SHARE OF t, p NOWAIT";

    private TableRows() {}

    static Optional<TableName> named(Connection connection, Target target) throws SQLException {
        return find(connection, NAMED, target.db(), String.valueOf(target.table()));
    }

    static Optional<TableName> withId(Connection connection, long id) throws SQLException {
        return find(connection, " WHERE t.TBL_ID = ?", id);
    }

    /** One for each catalog that has a table of that name. That of a table which is not Iceberg's is empty. */
    static List<String> metadataLocations(Connection connection, String db, String table) throws SQLException {
        return Session.query(connection, POINTERS, row -> row.text("PARAM_VALUE"), db, table);
    }

    static TableCheck check(Connection connection, List<Target> targets) throws SQLException {
        try {
            FenceState fence = FenceView.read(connection);
            TableCheck found = TableCheck.FENCED;
            for (Target target : targets) {
                if (!isFenced(connection, fence, target)) {
                    Session.query(connection, TRY_ROWS, row -> true, target.db(), String.valueOf(target.table()));
                    found = TableCheck.PLAIN;
                }
            }
            return found;
        } catch (SQLSyntaxErrorException notGranted) {
            return TableCheck.PLAIN;
        } catch (SQLException e) {
            // The other two mean that DDL or LOCK TABLES is in the way, and a commit may be queued behind that.
            return switch (e.getErrorCode()) {
                case MysqlErrorNumbers.ER_LOCK_NOWAIT,
                        MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT,
                        MysqlErrorNumbers.ER_QUERY_TIMEOUT -> TableCheck.BEING_WRITTEN;
                default -> throw e;
            };
        }
    }

    static boolean areReadable(Connection connection) throws SQLException {
        try {
            Session.execute(connection, "SELECT p.*" + TABLES + " JOIN TABLE_PARAMS p ON p.TBL_ID = t.TBL_ID LIMIT 0");
            return true;
        } catch (SQLSyntaxErrorException notGranted) {
            return false;
        }
    }

    /** It takes the grants, and MySQL 8.0.22. */
    static boolean canBeTried(Connection connection) throws SQLException {
        try {
            return !Session.query(connection, TRY_ROWS, row -> true, "", "").isEmpty();
        } catch (SQLSyntaxErrorException notGranted) {
            return false;
        }
    }

    private static boolean isFenced(Connection connection, FenceState fence, Target target) throws SQLException {
        List<String> locations = fence.state() == FenceState.Kind.PROVEN
                ? metadataLocations(connection, target.db(), String.valueOf(target.table()))
                : List.of();
        return !locations.isEmpty()
                && locations.stream().allMatch(location -> fence.guards(target.qualifiedName(), location));
    }

    private static Optional<TableName> find(Connection connection, String condition, Object... parameters)
            throws SQLException {
        try {
            return Session.query(
                            connection,
                            SELECT + "d.NAME, t.TBL_NAME, t.OWNER" + TABLES + condition + " LIMIT 1",
                            row -> new TableName(
                                    row.text("NAME") + "." + row.text("TBL_NAME"),
                                    Optional.of(row.text("OWNER")).filter(owner -> !owner.isBlank())),
                            parameters)
                    .stream()
                    .findFirst();
        } catch (SQLSyntaxErrorException notGranted) {
            return Optional.empty();
        }
    }
}
