package io.lockwatch.sql.tables;

import io.lockwatch.sql.rows.Column;
import io.lockwatch.sql.rows.ColumnType;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.rows.Row;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What tools browse: by {@code SHOW} and {@code DESCRIBE} with Hive's columns, or by the metadata calls with JDBC's. */
public final class Catalog {
    public static final Relation NO_NAMES = Relation.of("tab_name", Stream::empty);
    public static final Relation NO_PARTITIONS = Relation.of("partition", Stream::empty);
    public static final Relation CATALOGS = Relation.of("TABLE_CAT", Stream::empty);
    public static final Relation TABLE_TYPES = Relation.of("TABLE_TYPE", () -> Stream.of(Row.of("TABLE")));
    public static final Relation PRIMARY_KEYS =
            Relation.of("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:INT PK_NAME", Stream::empty);
    public static final Relation FOREIGN_KEYS = Relation.of("""
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
            KEY_SEQ:INT UPDATE_RULE:INT DELETE_RULE:INT FK_NAME PK_NAME DEFERRABILITY:INT""", Stream::empty);
    public static final Relation TYPES =
            Relation.of("""
            TYPE_NAME DATA_TYPE:INT PRECISION:INT LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:INT
            CASE_SENSITIVE:BOOLEAN SEARCHABLE:INT UNSIGNED_ATTRIBUTE:BOOLEAN FIXED_PREC_SCALE:BOOLEAN
            AUTO_INCREMENT:BOOLEAN LOCAL_TYPE_NAME MINIMUM_SCALE:INT MAXIMUM_SCALE:INT SQL_DATA_TYPE:INT
            SQL_DATETIME_SUB:INT NUM_PREC_RADIX:INT""", () -> Stream.of(ColumnType.values()).map(Catalog::typeRow));

    /** The functions that both Hive and the engine have. The engine knows more. */
    private static final String FUNCTIONS = """
            abs avg ceil coalesce concat concat_ws count current_database date_format floor from_unixtime length lower
            lpad max min nullif regexp_replace replace round rpad substr sum trim unix_timestamp upper""";

    private Catalog() {}

    public static Relation showSchemas(NamePattern pattern) {
        return Relation.of("database_name", () -> schemasLike(pattern).map(Row::of));
    }

    public static Relation showTables(NamePattern schema, NamePattern name) {
        return Relation.of("tab_name", () -> tablesLike(schema, name).map(table -> Row.of(table.name())));
    }

    public static Relation showFunctions(NamePattern pattern) {
        return Relation.of("tab_name", () -> functionsLike(pattern).map(Row::of));
    }

    public static Relation showColumns(Table<?> table) {
        return Relation.of("field", () -> table.columns().stream().map(column -> Row.of(column.name())));
    }

    public static Relation describe(Table<?> table) {
        return Relation.of(
                "col_name data_type comment",
                () -> table.columns().stream()
                        .map(column ->
                                Row.of(column.name(), column.type().name().toLowerCase(Locale.ROOT), "")));
    }

    public static Relation schemas(NamePattern pattern) {
        return Relation.of(
                "TABLE_SCHEM TABLE_CATALOG", () -> schemasLike(pattern).map(name -> Row.of(name, "")));
    }

    /** If no types are given, all match. */
    public static Relation tables(NamePattern schema, NamePattern name, @Nullable List<String> types) {
        boolean wanted = types == null || types.isEmpty() || types.stream().anyMatch("TABLE"::equalsIgnoreCase);
        return Relation.of(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
                SELF_REFERENCING_COL_NAME REF_GENERATION""",
                () -> tablesLike(schema, name)
                        .filter(table -> wanted)
                        .map(table -> Row.of(
                                "",
                                Tables.SCHEMA,
                                table.name(),
                                "TABLE",
                                table.remark(),
                                null,
                                null,
                                null,
                                null,
                                null)));
    }

    public static Relation columns(NamePattern schema, NamePattern tableName, NamePattern name) {
        return Relation.of(
                """
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INT TYPE_NAME COLUMN_SIZE:INT BUFFER_LENGTH:INT
                DECIMAL_DIGITS:INT NUM_PREC_RADIX:INT NULLABLE:INT REMARKS COLUMN_DEF SQL_DATA_TYPE:INT
                SQL_DATETIME_SUB:INT CHAR_OCTET_LENGTH:INT ORDINAL_POSITION:INT IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA
                SCOPE_TABLE SOURCE_DATA_TYPE:INT IS_AUTO_INCREMENT""",
                () -> tablesLike(schema, tableName)
                        .flatMap(table -> IntStream.range(0, table.columns().size())
                                .filter(index ->
                                        name.matches(table.columns().get(index).name()))
                                .mapToObj(index -> columnRow(table, index))));
    }

    public static Relation functions(NamePattern pattern) {
        return Relation.of(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:INT SPECIFIC_NAME",
                () -> functionsLike(pattern)
                        .map(name -> Row.of(null, null, name, "", DatabaseMetaData.functionNoTable, name)));
    }

    private static Stream<String> schemasLike(NamePattern pattern) {
        return Stream.of(Tables.SCHEMA).filter(pattern::matches);
    }

    private static Stream<Table<?>> tablesLike(NamePattern schema, NamePattern name) {
        return Tables.ALL.stream().filter(table -> schema.matches(Tables.SCHEMA) && name.matches(table.name()));
    }

    private static Stream<String> functionsLike(NamePattern pattern) {
        return Stream.of(FUNCTIONS.split("\\s+")).filter(pattern::matches);
    }

    private static Row columnRow(Table<?> table, int index) {
        Column column = table.columns().get(index);
        ColumnType type = column.type();
        return Row.of(
                null,
                Tables.SCHEMA,
                table.name(),
                column.name(),
                type.jdbcType(),
                type,
                precision(type),
                null,
                null,
                null,
                DatabaseMetaData.columnNullable,
                null,
                null,
                null,
                null,
                null,
                index + 1,
                "YES",
                null,
                null,
                null,
                null,
                "NO");
    }

    private static Row typeRow(ColumnType type) {
        boolean text = type == ColumnType.STRING;
        return Row.of(
                type,
                type.jdbcType(),
                precision(type),
                null,
                null,
                null,
                DatabaseMetaData.typeNullable,
                text,
                text ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic,
                false,
                false,
                false,
                null,
                0,
                0,
                null,
                null,
                null);
    }

    private static int precision(ColumnType type) {
        return switch (type) {
            case STRING -> Integer.MAX_VALUE;
            case BOOLEAN -> 1;
            case INT, DATE -> 10;
            case BIGINT -> 19;
            case DOUBLE -> 15;
            case DECIMAL -> 38;
            case TIMESTAMP -> 29;
        };
    }
}
