package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Target;
import io.lockwatch.plugin.FenceState;
import io.lockwatch.source.hive.commits.MetadataName;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out whether a holder's late call could still change a table: whether the fence guards it, or a commit is in flight. */
public final class JdbcInspector implements Source.TableInspector {
    /** Reading the fence's state takes a dozen statements, which the reviews within this many milliseconds share. */
    private static final long FENCE_REUSED_FOR = 500;

    private final Dialect dialect;
    private final Session session;
    private final boolean multiPrimary;
    private final BlindSpots blindSpots;
    private final Ticker ticker;
    private @Nullable FenceState fenceSeen;
    private long fenceSeenAt;

    JdbcInspector(Dialect dialect, Session session, MetastoreSettings metastore, Ticker ticker) {
        this.dialect = dialect;
        this.session = session;
        this.ticker = ticker;
        multiPrimary = metastore.multiPrimary();
        blindSpots = new BlindSpots(dialect, metastore, ticker);
    }

    @Override
    public Map<Target, TableCheck> check(Set<Target> tables, Source.Look look) throws SourceException {
        return session.run(connection -> {
            Map<Target, TableCheck> found = check(tables, look, connection);
            if (found.containsValue(TableCheck.PLAIN)
                    && blindSpots.find(connection).isPresent()) {
                found.replaceAll((table, check) -> check == TableCheck.PLAIN ? TableCheck.UNSEEN : check);
            }
            return found;
        });
    }

    @Override
    public Source.FenceNote noteReleases(List<Claim> holders) throws SourceException {
        return session.run(connection -> {
            if (!new FenceReader(connection, dialect).hasCurrentLog()) {
                return kept -> {};
            }
            long notedAt = new FenceLog(connection, dialect).noteReleases(holders);
            return kept -> session.run(later -> {
                new FenceLog(later, dialect).forgetReleases(kept, notedAt);
                return true;
            });
        });
    }

    public FenceState fence() throws SourceException {
        return session.run(this::readFence);
    }

    /** The look for a commit in flight takes the grants, and on MySQL 8.0.22. */
    public boolean seesCommitsInFlight() throws SourceException {
        return session.run(connection ->
                        TableRows.ifGranted(() -> !dialect.isBeingWritten(connection, Names.of("", "")), false))
                && blindSpot().isEmpty();
    }

    /** What would have to change for the look for a late call to see every call, if it answers but does not. */
    public Optional<String> blindSpot() throws SourceException {
        return session.run(blindSpots::find);
    }

    private Map<Target, TableCheck> check(Set<Target> tables, Source.Look look, OpenConnection connection)
            throws SQLException {
        FenceState fence;
        try {
            fence = fenceFor(look, connection);
        } catch (SQLException e) {
            return allAlike(tables, meaningOf(e, connection));
        }
        return check(List.copyOf(tables), fence, connection);
    }

    /** One look does for all, unless it meets something. Then each half gets its own, so that no table is held up for another. */
    private Map<Target, TableCheck> check(List<Target> tables, FenceState fence, OpenConnection connection)
            throws SQLException {
        long startedAt = ticker.millis();
        TableCheck met = TableCheck.BEING_WRITTEN;
        try {
            Map<Target, TableCheck> found = allAlike(tables, TableCheck.PLAIN);
            fenced(tables, fence, connection).forEach(table -> found.put(table, TableCheck.FENCED));
            if (!isAnyBeingWritten(
                    tables.stream()
                            .filter(table -> found.get(table) == TableCheck.PLAIN)
                            .toList(),
                    connection)) {
                return found;
            }
        } catch (SQLException e) {
            // HIVE_LOCKS may take names that TBLS cannot hold. No table has such a name, so nothing can be committed to
            // it.
            met = tables.size() == 1 && dialect.classify(e) == Dialect.Refusal.UNSTORABLE_NAME
                    ? TableCheck.PLAIN
                    : meaningOf(e, connection);
        }
        // A look waits only for a lock on all of TBLS, and so would each half.
        if (tables.size() == 1 || ticker.millis() - startedAt >= Dialect.LOCK_WAIT_SECONDS * 1_000L) {
            return allAlike(tables, met);
        }
        Map<Target, TableCheck> found = check(tables.subList(0, tables.size() / 2), fence, connection);
        found.putAll(check(tables.subList(tables.size() / 2, tables.size()), fence, connection));
        return found;
    }

    private List<Target> fenced(List<Target> tables, FenceState fence, OpenConnection connection) throws SQLException {
        List<Target> covered = tables.stream()
                .filter(table -> fence.state() == FenceState.Kind.PROVEN && fence.covers(table.qualifiedName()))
                .toList();
        return new TableRows(connection, dialect)
                .metadataLocations(covered).entrySet().stream()
                        .filter(table -> table.getValue().stream()
                                .allMatch(location -> MetadataName.of(location).isNumbered()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    private boolean isAnyBeingWritten(List<Target> tables, OpenConnection connection) throws SQLException {
        for (Names names : Names.of(tables)) {
            if (dialect.isBeingWritten(connection, names)) {
                return true;
            }
        }
        return false;
    }

    private TableCheck meaningOf(SQLException error, OpenConnection connection) throws SQLException {
        return switch (dialect.classify(error)) {
            // DDL or LOCK TABLES may be what is in the way, but a commit may be queued behind that.
            case BUSY -> TableCheck.BEING_WRITTEN;
            case NOT_GRANTED, NO_SUCH_SYNTAX -> TableCheck.UNSEEN;
            case NO_SUCH_TABLE, UNSTORABLE_NAME, BROKEN, OTHER -> {
                if (!connection.connection().isValid(1)) {
                    throw error;
                }
                yield TableCheck.LOOK_FAILED;
            }
        };
    }

    private static Map<Target, TableCheck> allAlike(Collection<Target> tables, TableCheck check) {
        Map<Target, TableCheck> found = new HashMap<>();
        tables.forEach(table -> found.put(table, check));
        return found;
    }

    private FenceState fenceFor(Source.Look look, OpenConnection connection) throws SQLException {
        if (fenceSeen == null || look == Source.Look.LAST_CHECK || ticker.millis() - fenceSeenAt > FENCE_REUSED_FOR) {
            fenceSeen = readFence(connection);
            fenceSeenAt = ticker.millis();
        }
        return fenceSeen;
    }

    private FenceState readFence(OpenConnection connection) throws SQLException {
        FenceState found = new FenceReader(connection, dialect).state();
        return multiPrimary && found.state() == FenceState.Kind.PROVEN
                ? new FenceState(
                        FenceState.Kind.UNPROVEN,
                        found.version(),
                        null,
                        found.exempt(),
                        found.refused(),
                        "With multi-primary, two primaries can each accept a swap, so no release relies on the fence.")
                : found;
    }
}
