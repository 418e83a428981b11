package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Target;
import io.lockwatch.plugin.FenceState;
import io.lockwatch.plugin.settings.ConfigException;
import io.lockwatch.source.hive.jdbc.FenceLog.ReleasedHolder;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Installs, changes and removes the fence. Every step can be repeated, and a half-done one harms no commit. */
public final class Fence implements AutoCloseable {
    /** Of its DDL, on every database. */
    public static final int VERSION = 2;

    private static final Pattern DROP = Pattern.compile("(?m)^DROP (\\w+) IF EXISTS (.*)");

    private final Dialect dialect;
    private final DatabaseLogin login;
    private final Session session;

    public Fence(Dialect dialect, DatabaseLogin login) {
        this.dialect = dialect;
        this.login = login;
        session = new Session(dialect, login);
    }

    public FenceState state() throws SourceException {
        return session.run(connection -> reader(connection).state());
    }

    /** Whether anything of version 1 is there, even if it no longer works. */
    public boolean hasVersion1() throws SourceException {
        return session.run(connection -> reader(connection).visibleTables().contains(FenceVersion1.EXEMPTIONS));
    }

    /** Installs, mends or upgrades it. Without a definer, the triggers run as the metastore's own account. */
    public void install(Optional<Definer> definer) throws SourceException {
        change(connection -> {
            for (String sql : dialect.fence().installation(connection, login, definer)) {
                connection.execute(FenceScript.withoutComments(sql));
            }
            return true;
        });
    }

    /** Records that the triggers, as they are now, have refused a stale swap; or that they have not. */
    public void recordProof(boolean passed) throws SourceException {
        boolean version1 = state().version() == 1;
        change(connection -> {
            if (version1) {
                FenceVersion1.recordProof(connection, passed);
            } else if (passed && dialect.fence().triggers(connection) instanceof FenceDialect.Triggers.Found found) {
                log(connection).recordProof(found.digest());
            } else {
                log(connection).voidProof();
            }
            return true;
        });
    }

    /** Lets a table be swapped to any version. Unless forced, it changes nothing if it returns holders of that table that may wake. */
    public List<ReleasedHolder> exempt(String table, boolean force) throws SourceException {
        return exempt(table, force, Optional.empty());
    }

    /** The same, for a time if one is given. The triggers know of no time: a running service ends the exemption. */
    public List<ReleasedHolder> exempt(String table, boolean force, Optional<Duration> length) throws SourceException {
        boolean version1 = state().version() == 1;
        if (version1 && length.isPresent()) {
            throw new ConfigException(
                    "Version 1 of the fence cannot store when an exemption ends. 'lockwatch fence install' upgrades it.");
        }
        return change(connection -> {
            List<Long> ids = idsOf(connection, table);
            if (version1) {
                FenceVersion1.setExempt(connection, table, true);
                return List.of();
            }
            connection.execute("START TRANSACTION");
            connection.execute(dialect.fence().lockReleases());
            // A holder's swap names its table, so it would also hit a new table of the old name.
            List<ReleasedHolder> holders = log(connection).holdersThatMayWake().stream()
                    .filter(holder ->
                            !force && (ids.contains(holder.tableId()) || table.equalsIgnoreCase(holder.table())))
                    .toList();
            if (holders.isEmpty()) {
                setExempt(connection, ids, true);
                if (length.isPresent()) {
                    log(connection).noteEndOfExemption(ids, length.get());
                }
            }
            connection.execute("COMMIT");
            return holders;
        });
    }

    public void endExemption(String table) throws SourceException {
        boolean version1 = state().version() == 1;
        change(connection -> {
            if (version1) {
                FenceVersion1.setExempt(connection, table, false);
            } else {
                setExempt(connection, idsOf(connection, table), false);
            }
            return true;
        });
    }

    /** Unless forced, it changes nothing if it returns holders that may wake. */
    public List<ReleasedHolder> remove(boolean force) throws SourceException {
        return change(connection -> {
            List<ReleasedHolder> holders =
                    !force && reader(connection).visibleTables().contains(FenceLog.TABLE)
                            ? log(connection).holdersThatMayWake()
                            : List.of();
            if (holders.isEmpty()) {
                // The script looks again under a lock, for a holder that is released at this moment.
                runRemoval(connection, dialect.fence().removal(connection, login, force));
            }
            return holders;
        });
    }

    @Override
    public void close() {
        session.close();
    }

    public static SourceException busy() {
        return new SourceException(
                SourceException.Kind.UNREACHABLE,
                "An open transaction is using TABLE_PARAMS or a table of the fence, and waiting for it would hold up the metastore."
                        + " Run the command again; if that keeps failing, look for a backup or a long query.");
    }

    private void runRemoval(OpenConnection connection, List<String> statements) throws SourceException {
        for (int next = 0; next < statements.size(); next++) {
            try {
                connection.execute(FenceScript.withoutComments(statements.get(next)));
            } catch (SQLException e) {
                SourceException why = dialect.fence().explain(e, login);
                int done = dialect.fence().rollsBackDdl() ? 0 : next;
                String progress = progress(statements.subList(0, done), statements.subList(done, statements.size()));
                throw new SourceException(why.kind(), progress + " " + why.getMessage(), e);
            }
        }
    }

    private static String progress(List<String> done, List<String> toDo) {
        if (dropped(done).isEmpty()) {
            return "Nothing was removed.";
        }
        return (dropped(toDo).contains("trigger ")
                        ? "The fence is partly removed."
                        : "The fence no longer checks commits.")
                + " Gone: " + dropped(done) + ". Left: " + dropped(toDo) + ".";
    }

    private static String dropped(List<String> statements) {
        return DROP.matcher(String.join("\n", statements))
                .results()
                .map(drop -> drop.group(1).toLowerCase(Locale.ROOT) + " " + drop.group(2))
                .collect(Collectors.joining("; "));
    }

    private List<Long> idsOf(OpenConnection connection, String table) throws SQLException {
        Target named = Target.named(table);
        List<Long> ids =
                new TableRows(connection, dialect).idsOf(List.of(named)).getOrDefault(named, List.of());
        if (ids.isEmpty()) {
            throw new ConfigException(
                    "The metastore has no table " + table + ". Give the name that the table has now.");
        }
        return ids;
    }

    private void setExempt(OpenConnection connection, List<Long> ids, boolean exempt) throws SQLException {
        for (long id : ids) {
            log(connection).forgetEndOfExemption(id);
            connection.update("DELETE FROM LOCKWATCH_FENCE_EXEMPTIONS WHERE TBL_ID = ?", id);
            if (exempt) {
                connection.update("INSERT INTO LOCKWATCH_FENCE_EXEMPTIONS VALUES (?)", id);
            }
        }
    }

    private <T> T change(Session.Work<T> work) throws SourceException {
        return session.run(connection -> {
            try {
                return work.on(connection);
            } catch (SQLException e) {
                throw dialect.fence().explain(e, login);
            }
        });
    }

    private FenceReader reader(OpenConnection connection) {
        return new FenceReader(connection, dialect);
    }

    private FenceLog log(OpenConnection connection) {
        return new FenceLog(connection, dialect);
    }
}
