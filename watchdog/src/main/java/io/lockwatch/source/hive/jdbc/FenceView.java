package io.lockwatch.source.hive.jdbc;

import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.commits.FenceState.Kind;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Reads the view in which an installed fence describes itself. */
public final class FenceView {
    private static final int TRIGGERS = 3;

    private record Row(int version, String digest, long provenAt, String exempt) {}

    private FenceView() {}

    public static FenceState read(OpenConnection link, Dialect dialect) throws SQLException {
        try {
            return stateOf(link.query(
                    "SELECT * FROM LOCKWATCH_FENCE ORDER BY EXEMPT_TABLE",
                    row -> new Row(
                            (int) row.number("VERSION"),
                            row.text("DIGEST"),
                            row.number("PROVEN_AT"),
                            row.text("EXEMPT_TABLE"))));
        } catch (SQLException e) {
            return switch (dialect.classify(e)) {
                case NO_SUCH_TABLE ->
                    FenceState.without(Kind.ABSENT, "No fence is installed. 'lockwatch fence install' adds it.");
                case NOT_GRANTED ->
                    FenceState.without(
                            Kind.ABSENT, "No fence is installed, or this user lacks SELECT on LOCKWATCH_FENCE.");
                case BROKEN ->
                    FenceState.without(
                            Kind.BROKEN,
                            "The fence has lost its account, a grant or a table, so commits may be failing."
                                    + " Run 'lockwatch fence install' or 'lockwatch fence remove'.");
                default -> throw e;
            };
        }
    }

    private static FenceState stateOf(List<Row> rows) {
        Row first = rows.get(0);
        List<String> exempt =
                rows.stream().map(Row::exempt).filter(name -> !name.isEmpty()).toList();
        if (first.version() != Fence.VERSION) {
            return new FenceState(
                    Kind.UNPROVEN,
                    first.version(),
                    null,
                    exempt,
                    "The fence has version " + first.version()
                            + ", which this lockwatch does not know. Upgrade lockwatch.");
        }
        if (!first.digest().startsWith(TRIGGERS + ":")) {
            return new FenceState(
                    Kind.BROKEN,
                    first.version(),
                    null,
                    exempt,
                    "A trigger of the fence is missing, or its account has lost a grant. Run 'lockwatch fence install'.");
        }
        return first.provenAt() == 0
                ? new FenceState(
                        Kind.UNPROVEN,
                        first.version(),
                        null,
                        exempt,
                        "The fence is installed, but has not been seen to refuse a stale swap. Run 'lockwatch fence install'.")
                : new FenceState(
                        Kind.PROVEN,
                        first.version(),
                        Instant.ofEpochMilli(first.provenAt()),
                        exempt,
                        "The fence is installed and proven.");
    }
}
