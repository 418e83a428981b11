package io.lockwatch.sql.tables;

import io.lockwatch.events.WireNamed;
import io.lockwatch.events.text.Printable;
import io.lockwatch.sql.rows.Column;
import io.lockwatch.sql.rows.ColumnType;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.rows.Row;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that SELECT can read, with one row for each entry. */
public record Table<T>(String name, String remark, Function<Readings, Stream<T>> entries, List<Field<T>> fields) {
    /** Clients fail on a later time, which only a corrupt row can have. */
    private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

    /** A column, and how to get its value from an entry. */
    public record Field<T>(Column column, Function<T, @Nullable Object> value) {}

    public List<Column> columns() {
        return fields.stream().map(Field::column).toList();
    }

    /** The same with fewer columns. The first always stays, so that the rows can be counted. */
    public Table<T> narrowedTo(Set<String> names) {
        return new Table<>(
                name,
                remark,
                entries,
                fields.stream()
                        .filter(field -> field.equals(fields.get(0))
                                || names.contains(field.column().name()))
                        .toList());
    }

    public Relation read(Readings readings) {
        return new Relation(
                columns(),
                () -> entries.apply(readings)
                        .map(entry -> Row.of(fields.stream()
                                .map(field -> text(field.value().apply(entry)))
                                .toArray())));
    }

    /** Results end up on terminals and in line-by-line scripts, so control characters are spelled out. */
    static @Nullable String text(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.isAfter(LAST_TIME) ? null : ColumnType.TIMESTAMP_FORMAT.format(time.atOffset(ZoneOffset.UTC));
        }
        if (value instanceof WireNamed named) {
            return named.wireName();
        }
        return value == null ? null : Printable.of(value.toString());
    }
}
