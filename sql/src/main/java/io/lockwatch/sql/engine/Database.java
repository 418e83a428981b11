package io.lockwatch.sql.engine;

import static java.util.stream.Collectors.joining;

import io.lockwatch.sql.rows.Column;
import io.lockwatch.sql.rows.ColumnType;
import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.rows.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;
import org.jspecify.annotations.Nullable;

/**
 * An H2 database in memory, which lasts for one query. The query runs as a user who may only select. H2 lets only its
 * administrator reach files, other databases and Java code.
 */
final class Database implements AutoCloseable {
    private static final String URL = "jdbc:h2:mem:query;DATABASE_TO_LOWER=TRUE;CASE_INSENSITIVE_IDENTIFIERS=TRUE";

    /** H2's keywords that Hive allows as names. */
    private static final String NAMES = ";NON_KEYWORDS=KEY,VALUE,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND";

    private static final int MESSAGE_LENGTH = 500;

    private final Connection owner = connect("owner", "");
    private final Connection reader;

    Database() throws SQLException {
        administer(
                "CREATE SCHEMA \"default\"; CREATE USER reader PASSWORD ''; GRANT SELECT ON SCHEMA \"default\" TO reader;"
                        + " SET SCHEMA \"default\"; CREATE DOMAIN string AS VARCHAR");
        for (Map.Entry<String, String> function : HiveFunctions.METHODS.entrySet()) {
            administer("CREATE ALIAS %s FOR '%s.%s'"
                    .formatted(function.getKey(), HiveFunctions.class.getName(), function.getValue()));
        }
        // Lazily, so that the watchdog can stop reading an endless result.
        reader = connect("reader", NAMES + ";LAZY_QUERY_EXECUTION=TRUE");
        reader.setSchema("default");
    }

    void load(String table, Relation content) throws SQLException {
        List<Column> columns = content.columns();
        administer(columns.stream()
                .map(column -> '"' + column.name() + "\" " + column.type())
                .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
        try (PreparedStatement insert = owner.prepareStatement(columns.stream()
                .map(column -> "?")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES (", ")")))) {
            for (Iterator<Row> rows = content.rows().get().iterator(); rows.hasNext(); ) {
                int place = 0;
                for (String value : rows.next().values()) {
                    insert.setString(++place, value);
                }
                insert.execute();
            }
        }
        // Without an index, joining waiters to their blockers takes quadratic time.
        if (columns.stream().anyMatch(column -> column.name().equals("id"))) {
            administer("CREATE INDEX ON " + table + " (id)");
        }
    }

    /** The rows can be read until the database is closed. */
    Relation query(String select) {
        try {
            ResultSet result = reader.createStatement().executeQuery(select);
            ResultSetMetaData metadata = result.getMetaData();
            List<Column> columns = new ArrayList<>();
            for (int place = 1; place <= metadata.getColumnCount(); place++) {
                columns.add(new Column(metadata.getColumnLabel(place), typeOf(metadata, place)));
            }
            return new Relation(
                    columns, () -> Stream.generate(() -> next(result, columns)).takeWhile(Objects::nonNull));
        } catch (SQLException e) {
            throw refusal(e);
        }
    }

    @Override
    public void close() throws SQLException {
        reader.close();
        owner.close();
    }

    private static Connection connect(String user, String settings) throws SQLException {
        return new Driver().connect(URL + settings + ";USER=" + user, new Properties());
    }

    private void administer(String statements) throws SQLException {
        try (Statement statement = owner.createStatement()) {
            statement.execute(statements);
        }
    }

    private static @Nullable Row next(ResultSet result, List<Column> columns) {
        try {
            if (!result.next()) {
                return null;
            }
            @Nullable Object[] values = new Object[columns.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = columns.get(i).type() == ColumnType.TIMESTAMP
                        ? timestamp(result.getObject(i + 1, LocalDateTime.class))
                        : result.getString(i + 1);
            }
            return Row.of(values);
        } catch (SQLException e) {
            throw refusal(e);
        }
    }

    private static @Nullable String timestamp(@Nullable LocalDateTime time) {
        return time == null ? null : ColumnType.TIMESTAMP_FORMAT.format(time);
    }

    private static ColumnType typeOf(ResultSetMetaData metadata, int place) throws SQLException {
        return switch (metadata.getColumnType(place)) {
            case Types.BOOLEAN -> ColumnType.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> ColumnType.INT;
            case Types.BIGINT -> ColumnType.BIGINT;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> ColumnType.DOUBLE;
            // A DECFLOAT can be infinite, which Hive's decimal cannot.
            case Types.NUMERIC, Types.DECIMAL ->
                metadata.getColumnTypeName(place).equals("DECFLOAT") ? ColumnType.DOUBLE : ColumnType.DECIMAL;
            case Types.DATE -> ColumnType.DATE;
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.TIMESTAMP;
            default -> ColumnType.STRING;
        };
    }

    private static Refusal refusal(SQLException e) {
        String whole = e instanceof JdbcException own ? own.getOriginalMessage() : e.toString();
        String message = whole.length() > MESSAGE_LENGTH ? whole.substring(0, MESSAGE_LENGTH) + "..." : whole;
        return switch (e.getErrorCode()) {
            case ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1, ErrorCode.METHOD_ONLY_ALLOWED_FOR_QUERY -> Refusal.readOnly();
            case ErrorCode.ADMIN_RIGHTS_REQUIRED ->
                Refusal.Kind.FORBIDDEN.because(
                        "A query cannot reach files, the network or Java code. Select from locks, transactions or events.");
            case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
                    ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2,
                    ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1 ->
                Refusal.noSuchTable(message.replaceFirst("(?s)[^\"]*\"([^\"]*).*", "$1"));
            case ErrorCode.COLUMN_NOT_FOUND_1 ->
                Refusal.Kind.INVALID.because(message + ". DESCRIBE lists a table's columns.");
            case ErrorCode.OUT_OF_MEMORY -> EngineProcess.outOfMemory();
            default -> Refusal.Kind.INVALID.because(message);
        };
    }
}
