package io.lockwatch.source.hive.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Target;
import io.lockwatch.plugin.settings.TableList;
import io.lockwatch.source.hive.commits.TableName;
import io.lockwatch.source.hive.commits.TableParameters;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads some tables' rows in TBLS, DBS and TABLE_PARAMS. The grants for that are optional. */
public record TableRows(OpenConnection link, Dialect dialect) {
    public static final String TABLES = " FROM \"DBS\" d JOIN \"TBLS\" t ON t.\"DB_ID\" = d.\"DB_ID\"";
    public static final String PARAMETERS = " LEFT JOIN \"TABLE_PARAMS\" p ON p.\"TBL_ID\" = t.\"TBL_ID\"";

    @FunctionalInterface
    interface Lookup<T> {
        T run() throws SQLException;
    }

    public boolean areReadable() throws SQLException {
        return ifGranted(
                () -> link.query("SELECT p.*" + TABLES + PARAMETERS + " LIMIT 0", row -> true)
                        .isEmpty(),
                false);
    }

    Map<Target, String> ownersOf(Collection<Target> tables) throws SQLException {
        Map<Target, String> owners = new HashMap<>();
        ifGranted(
                        () -> byTable(tables, "t.\"OWNER\"" + TABLES, row -> row.text("OWNER")),
                        Map.<Target, List<String>>of())
                .forEach((table, found) -> owners.put(table, found.get(0)));
        owners.values().removeIf(String::isBlank);
        return owners;
    }

    Optional<TableName> withId(long id) throws SQLException {
        Lookup<List<TableName>> lookup = () -> link.query(
                "SELECT d.\"NAME\", t.\"TBL_NAME\", t.\"OWNER\", t.\"TBL_TYPE\"" + TABLES + " WHERE t.\"TBL_ID\" = ?",
                row -> new TableName(
                        row.text("NAME") + "." + row.text("TBL_NAME"),
                        Optional.of(row.text("OWNER")).filter(owner -> !owner.isBlank()),
                        row.text("TBL_TYPE").equals("VIRTUAL_VIEW")),
                id);
        return ifGranted(lookup, List.<TableName>of()).stream().findFirst();
    }

    Map<Target, List<Long>> idsOf(Collection<Target> tables) throws SQLException {
        return byTable(tables, "t.\"TBL_ID\"" + TABLES, row -> row.number("TBL_ID"));
    }

    /** That of a table which is not Iceberg's is empty. */
    Map<Target, List<String>> metadataLocations(Collection<Target> tables) throws SQLException {
        return byTable(
                tables,
                "p.\"PARAM_VALUE\"" + TABLES + PARAMETERS + " AND p.\"PARAM_KEY\" = 'metadata_location'",
                row -> row.text("PARAM_VALUE"));
    }

    /** Namesakes in several catalogs count as being of one kind only if they agree. */
    TableKind kindOf(Target table) throws SQLException {
        record Parameter(long table, String key, String value) {}
        String columnsFrom = "t.\"TBL_ID\", p.\"PARAM_KEY\", p.\"PARAM_VALUE\"" + TABLES + PARAMETERS
                + " AND p.\"PARAM_KEY\" IN ('" + String.join("', '", TableParameters.KEYS) + "')";
        Lookup<TableKind> lookup = () -> byTable(
                        List.of(table),
                        columnsFrom,
                        row -> new Parameter(row.number("TBL_ID"), row.text("PARAM_KEY"), row.text("PARAM_VALUE")))
                .getOrDefault(table, List.of())
                .stream()
                .collect(Collectors.groupingBy(Parameter::table, Collectors.toMap(Parameter::key, Parameter::value)))
                .values()
                .stream()
                .map(TableParameters::kindOf)
                .reduce((one, other) -> one == other ? one : TableKind.OTHER)
                .orElse(TableKind.OTHER);
        return ifGranted(lookup, TableKind.UNKNOWN);
    }

    /** Without its views. Empty if there is no such database; one without tables gives one row with no name. */
    Optional<List<String>> namesIn(String db) throws SQLException, SourceException {
        String sql = """
                SELECT DISTINCT t."TBL_NAME" FROM "DBS" d LEFT JOIN "TBLS" t ON t."DB_ID" = d."DB_ID" AND t."TBL_TYPE" <> 'VIRTUAL_VIEW'
                WHERE d."NAME" = LOWER(?) ORDER BY 1 LIMIT %d""".formatted(TableList.LIMIT + 2);
        List<String> names = ifGranted(
                        () -> Optional.of(link.query(sql, row -> row.text("TBL_NAME"), db)),
                        Optional.<List<String>>empty())
                .orElseThrow(
                        () -> new SourceException(
                                SourceException.Kind.MISCONFIGURED,
                                "The tables cannot be listed. GRANT SELECT on DBS and TBLS, or name them in a file with --tables."));
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(names.stream().filter(name -> !name.isEmpty()).toList());
    }

    /** A table has a row in each catalog that has one of its name. One without rows is left out. A database costs one statement. */
    private <T> Map<Target, List<T>> byTable(
            Collection<Target> tables, String columnsFrom, OpenConnection.RowReader<T> reader) throws SQLException {
        Map<Target, List<T>> found = new HashMap<>();
        for (Names names : Names.of(tables)) {
            try {
                List<Map.Entry<String, T>> rows = link.query(
                        "SELECT t.\"TBL_NAME\", " + columnsFrom + names.where(),
                        row -> Map.entry(row.text("TBL_NAME").toLowerCase(Locale.ROOT), reader.read(row)),
                        names.parameters());
                Map<String, List<T>> byName = rows.stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
                names.tables()
                        .forEach(table -> found.compute(
                                table,
                                (key, none) ->
                                        byName.get(String.valueOf(table.table()).toLowerCase(Locale.ROOT))));
            } catch (SQLException e) {
                if (dialect.classify(e) != Dialect.Refusal.UNSTORABLE_NAME) {
                    throw e;
                }
                // HIVE_LOCKS may take names that TBLS cannot hold. No table has such a name, but the others may exist.
                for (Target table : names.tables().size() > 1 ? names.tables() : List.<Target>of()) {
                    found.putAll(byTable(List.of(table), columnsFrom, reader));
                }
            }
        }
        return found;
    }

    /** SQL's class 42 covers a missing grant, a missing table, and syntax that an old server lacks. */
    static <T> T ifGranted(Lookup<T> lookup, T otherwise) throws SQLException {
        try {
            return lookup.run();
        } catch (SQLException e) {
            if (requireNonNullElse(e.getSQLState(), "").startsWith("42")) {
                return otherwise;
            }
            throw e;
        }
    }
}
