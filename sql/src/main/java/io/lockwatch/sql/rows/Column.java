package io.lockwatch.sql.rows;

import java.util.List;
import java.util.stream.Stream;

/** One column of a table or a result. */
public record Column(String name, ColumnType type) {
    /** Parses names with spaces between them. A column is a string unless it has a type, as in {@code waiters:INT}. */
    public static List<Column> list(String names) {
        return Stream.of(names.strip().split("\\s+"))
                .map(entry -> entry.split(":", 2))
                .map(parts ->
                        new Column(parts[0], parts.length == 1 ? ColumnType.STRING : ColumnType.valueOf(parts[1])))
                .toList();
    }
}
