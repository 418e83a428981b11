package io.lockwatch.source.hive.postgres;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.commits.MetadataName;
import io.lockwatch.source.hive.jdbc.Fence;
import io.lockwatch.source.hive.jdbc.FenceView;
import io.lockwatch.source.hive.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;

/** The fence on PostgreSQL. Each change is one transaction. An owner cannot be dropped, so it needs no account of its own. */
public final class PostgresFence implements Fence {
    private static final String HEADER = """
            -- The lockwatch commit fence, version %d, for PostgreSQL 14 or later. It can be run again.
            --
            -- Run it in the metastore's database as the metastore's own user. Another user needs CREATE on the schema,
            -- TRIGGER on "TABLE_PARAMS", and SELECT on "TBLS" and "DBS". The triggers run as whoever installs them.
            --
            -- Afterwards, 'lockwatch fence install' proves the fence. Until then lockwatch does not rely on it.
            -- The service needs SELECT on lockwatch_fence, "TABLE_PARAMS", "TBLS" and "DBS".
            """;

    /** While DDL waits for TABLE_PARAMS, the metastore waits behind it. */
    private static final String BEGIN = "BEGIN;\nSET LOCAL lock_timeout = '1s';\n\n";

    private static final String DROP_CODE =
            "DROP FUNCTION IF EXISTS lockwatch_fence_" + VERSION + " CASCADE; DROP VIEW IF EXISTS lockwatch_fence;";

    private final DatabaseLogin login;
    private final Session session;

    PostgresFence(DatabaseLogin login) {
        this.login = login;
        session = new Session(PostgresDialect.INSTANCE, login);
    }

    /** For {@code psql}. */
    public static String text() {
        return HEADER.formatted(VERSION) + "\n" + BEGIN + ddl() + "\nCOMMIT;";
    }

    /** They belong in one transaction. */
    public static List<String> statements() {
        return List.of(ddl().strip().split("(?<=;)\n\n", -1));
    }

    @Override
    public FenceState state() throws SourceException {
        return session.run(link -> FenceView.read(link, PostgresDialect.INSTANCE));
    }

    @Override
    public void install(boolean asDefiner) throws SourceException {
        change(ddl());
    }

    @Override
    public void recordProof(boolean passed) throws SourceException {
        change("DELETE FROM lockwatch_fence_proof;"
                + (passed
                        ? "INSERT INTO lockwatch_fence_proof SELECT DISTINCT digest, floor(extract(epoch FROM now())) * 1000 FROM lockwatch_fence;"
                        : ""));
    }

    @Override
    public void setExempt(String table, boolean exempt) throws SourceException {
        explaining(link -> link.update(
                exempt
                        ? "INSERT INTO lockwatch_fence_exempt VALUES (lower(?)) ON CONFLICT DO NOTHING"
                        : "DELETE FROM lockwatch_fence_exempt WHERE table_name = lower(?)",
                table));
    }

    @Override
    public void dropCode() throws SourceException {
        change(DROP_CODE);
    }

    @Override
    public void remove() throws SourceException {
        change(DROP_CODE
                + "DROP TABLE IF EXISTS lockwatch_fence_proof, lockwatch_fence_exempt, lockwatch_fence_memory;");
    }

    @Override
    public void close() {
        session.close();
    }

    private static String ddl() {
        return StringSubstitutor.replace(
                Fence.script("postgres.sql"),
                Map.of("version", Integer.toString(VERSION), "numberedName", MetadataName.NUMBERED));
    }

    private void change(String statements) throws SourceException {
        explaining(link -> {
            link.execute(BEGIN + statements + "COMMIT");
            return 0;
        });
    }

    private void explaining(Session.Work<Integer> work) throws SourceException {
        session.run(link -> {
            try {
                return work.on(link);
            } catch (SQLException e) {
                throw switch (PostgresDialect.INSTANCE.classify(e)) {
                    case BUSY -> Fence.busy();
                    case NOT_GRANTED ->
                        new SourceException(
                                SourceException.Kind.MISCONFIGURED,
                                "User " + login.user() + " may not change the fence: "
                                        + PostgresDialect.complaints(e, login).firstLine()
                                        + ". Use the metastore's own user. 'lockwatch fence sql' lists the privileges.");
                    default -> PostgresDialect.INSTANCE.explain(e, login);
                };
            }
        });
    }
}
