package io.lockwatch.mysql;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.jdbc.Driver;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.release.MetastoreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection, opened again when it has broken. For one thread at a time. */
final class Session implements AutoCloseable {
    /** Below the socket's limit, so that the server gives a statement up before lockwatch does. */
    private static final int LOCK_WAIT_SECONDS = 2;

    private static final int CONNECT_MILLIS = 3_000;
    private static final int SOCKET_MILLIS = 5_000;

    @FunctionalInterface
    interface Work<T> {
        T on(Connection connection) throws SQLException, MetastoreException;
    }

    @FunctionalInterface
    interface RowReader<T> {
        T read(Columns<SQLException> row) throws SQLException;
    }

    private final DatabaseLogin login;
    private @Nullable Connection connection;

    Session(DatabaseLogin login) {
        this.login = login;
    }

    <T> T run(Work<T> work) throws MetastoreException {
        try {
            return work.on(connection());
        } catch (SQLException e) {
            close();
            throw SqlErrors.explain(e, login);
        } catch (MetastoreException e) {
            close();
            throw e;
        }
    }

    static <T> List<T> query(Connection connection, String sql, RowReader<T> reader, Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            // Row by row: a large table is not held twice.
            statement.setFetchSize(Integer.MIN_VALUE);

            try (ResultSet rows = statement.executeQuery()) {
                Map<String, Integer> positions = positions(rows.getMetaData());
                Columns<SQLException> row = name -> {
                    Integer position = positions.get(name);
                    return position == null ? null : rows.getObject(position);
                };
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.read(row));
                }
                return result;
            }
        }
    }

    static PreparedStatement prepare(Connection connection, String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException e) {
                LoggerFactory.getLogger(Session.class).debug("A broken connection did not close cleanly");
            }
        }
    }

    private Connection connection() throws SQLException {
        if (connection != null && connection.isValid(1)) {
            return connection;
        }
        close();
        Properties properties = new Properties();
        properties.setProperty("user", login.user());
        properties.setProperty("password", login.password().reveal());
        properties.setProperty("connectTimeout", Integer.toString(CONNECT_MILLIS));
        properties.setProperty("socketTimeout", Integer.toString(SOCKET_MILLIS));
        // URLs copied from a hive-site.xml carry these. lockwatch creates nothing, and repeats no statement unawares.
        properties.setProperty("createDatabaseIfNotExist", "false");
        properties.setProperty("autoReconnect", "false");
        Connection opened = requireNonNull(new Driver().connect(login.url().reveal(), properties));
        connection = opened;
        execute(
                opened,
                "SET SESSION innodb_lock_wait_timeout = " + LOCK_WAIT_SECONDS + ", lock_wait_timeout = "
                        + LOCK_WAIT_SECONDS);
        opened.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        return opened;
    }

    private static Map<String, Integer> positions(ResultSetMetaData columns) throws SQLException {
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            positions.put(columns.getColumnLabel(i).toUpperCase(Locale.ROOT), i);
        }
        return positions;
    }
}
