package io.lockwatch.sql.hiveql;

import io.lockwatch.sql.engine.Query;
import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.rows.Row;
import io.lockwatch.sql.tables.Catalog;
import io.lockwatch.sql.tables.HiveListings;
import io.lockwatch.sql.tables.LockScope;
import io.lockwatch.sql.tables.NamePattern;
import io.lockwatch.sql.tables.Readings;
import io.lockwatch.sql.tables.Table;
import io.lockwatch.sql.tables.Tables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what a statement asks for. Only a SELECT goes on to the engine. */
public final class Parser {
    private static final String[] WRITES =
            ("abort alter analyze call commit create delete drop export from grant import"
                            + " insert kill load lock merge msck optimize reload replace revoke rollback start truncate unlock"
                            + " update add dfs")
                    .split(" ", -1);

    private final TokenCursor cursor;
    private final String database;
    private final Readings readings;

    private Parser(TokenCursor cursor, String database, Readings readings) {
        this.cursor = cursor;
        this.database = database;
        this.readings = readings;
    }

    /** The database is the session's current one. */
    public static Statement parse(String statement, String database, Readings readings) {
        return new Parser(new TokenCursor(statement), database, readings).statement();
    }

    private Statement statement() {
        if (cursor.peek("select", "with", "values", "(")) {
            return select();
        }
        if (cursor.peek(WRITES)) {
            throw Refusal.readOnly();
        }
        if (cursor.accept("set")) {
            // Scripts for Hive use SET to choose their lock manager. It is accepted and ignored.
            boolean assigns = cursor.all().stream().anyMatch(token -> token.is("="));
            return new Statement.Listing(assigns ? Relation.NONE : Relation.of("set", Stream::<Row>empty));
        }
        Statement statement =
                cursor.accept("use") ? new Statement.Use(cursor.name()) : new Statement.Listing(listing());
        cursor.expectEnd();
        return statement;
    }

    /** Copies only the tables and columns that the query names. Missing one gives an error, never a wrong answer. */
    private Statement select() {
        // A write can follow WITH. The engine would refuse it too, but would call it bad syntax.
        if (cursor.all().stream()
                .anyMatch(token ->
                        Stream.of("insert", "update", "delete", "merge").anyMatch(token::is))) {
            throw Refusal.readOnly();
        }
        Set<String> names =
                cursor.all().stream().filter(Token::isName).map(Token::text).collect(Collectors.toSet());
        boolean whole = mayUseUnnamedColumns(cursor.all());
        Map<String, Relation> tables = Tables.ALL.stream()
                .filter(table -> names.contains(table.name()))
                .collect(Collectors.toMap(
                        Table::name, table -> (whole ? table : table.narrowedTo(names)).read(readings)));
        return new Statement.Select(new Query(H2Dialect.write(cursor.all(), database), tables));
    }

    /** A natural join uses columns without naming them, and so does any star but that of {@code COUNT(*)}. */
    private static boolean mayUseUnnamedColumns(List<Token> tokens) {
        return IntStream.range(1, tokens.size())
                .anyMatch(place -> tokens.get(place).is("natural")
                        || (tokens.get(place).is("*") && !tokens.get(place - 1).is("(")));
    }

    private Relation listing() {
        if (cursor.accept("describe", "desc")) {
            cursor.accept("extended", "formatted");
            return Catalog.describe(table());
        }
        if (!cursor.accept("show")) {
            throw cursor.unexpected("SELECT, SHOW, DESCRIBE, USE or SET");
        }
        if (cursor.accept("locks")) {
            LockScope scope = lockScope();
            cursor.accept("extended");
            return new HiveListings(readings, withVerdicts()).locks(scope);
        }
        return cursor.accept("transactions") ? new HiveListings(readings, withVerdicts()).transactions() : browse();
    }

    private Relation browse() {
        if (cursor.accept("schemas", "databases")) {
            return Catalog.showSchemas(pattern());
        }
        if (cursor.accept("tables")) {
            return Catalog.showTables(schema(), pattern());
        }
        if (cursor.accept("views")) {
            schema();
            pattern();
            return Catalog.NO_NAMES;
        }
        if (cursor.accept("functions")) {
            return Catalog.showFunctions(pattern());
        }
        if (cursor.accept("columns")) {
            cursor.accept("in", "from");
            return Catalog.showColumns(table());
        }
        if (cursor.accept("partitions")) {
            table();
            return Catalog.NO_PARTITIONS;
        }
        throw cursor.unexpected("LOCKS, TRANSACTIONS, SCHEMAS, TABLES, VIEWS, COLUMNS, PARTITIONS or FUNCTIONS");
    }

    private LockScope lockScope() {
        if (cursor.atEnd() || cursor.peek("extended", "with")) {
            return LockScope.ALL;
        }
        if (cursor.accept("database", "schema")) {
            return new LockScope(cursor.name(), null, null);
        }
        String first = cursor.name();
        boolean qualified = cursor.accept(".");
        return new LockScope(
                qualified ? first : database,
                qualified ? cursor.name() : first,
                cursor.accept("partition") ? partition() : null);
    }

    private String partition() {
        StringJoiner name = new StringJoiner("/");
        cursor.expect("(");
        do {
            String key = cursor.name();
            cursor.expect("=");
            name.add(key + "=" + cursor.value());
        } while (cursor.accept(","));
        cursor.expect(")");
        return name.toString();
    }

    private boolean withVerdicts() {
        boolean asked = cursor.accept("with");
        if (asked) {
            cursor.expect("verdicts");
        }
        return asked;
    }

    private NamePattern schema() {
        return cursor.accept("in", "from") ? new NamePattern(cursor.name()) : NamePattern.ANY;
    }

    private NamePattern pattern() {
        return cursor.accept("like") || !cursor.atEnd() ? new NamePattern(cursor.value()) : NamePattern.ANY;
    }

    private Table<?> table() {
        String first = cursor.name();
        String written = cursor.accept(".") ? first + "." + cursor.name() : first;
        return Tables.named(written.replaceFirst("^" + Tables.SCHEMA + "\\.", ""))
                .orElseThrow(() -> Refusal.noSuchTable(written));
    }
}
