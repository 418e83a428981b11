package io.lockwatch.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lockwatch.config.ConfigException;
import io.lockwatch.config.DatabaseKind;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.WireNamed;
import io.lockwatch.events.text.Printable;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.Fence;
import io.lockwatch.source.hive.mysql.FenceScript;
import io.lockwatch.source.hive.postgres.PostgresFence;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fence",
        description = "Manages the commit fence: triggers that refuse an Iceberg commit from a stale base.",
        subcommands = {
            FenceCommand.Sql.class,
            FenceCommand.Install.class,
            FenceCommand.Status.class,
            FenceCommand.Exempt.class,
            FenceCommand.Remove.class
        })
final class FenceCommand {
    private static final List<String> WARNINGS = List.of(
            "Iceberg 1.3 to 1.8 with engine.hive.lock-enabled=false can still destroy a commit whose reply was lost,"
                    + " because the metastore answers the repeated call before the fence sees it. Upgrade those writers to 1.9, or keep their locks on.",
            "Trino, PyIceberg, iceberg-go and Iceberg before 1.3 fail a refused commit instead of retrying it. On a metastore before 4.0 every client does, after 20 s.",
            "Trino from before late 2022 may delete a live manifest list when its repeated call is refused. Upgrade it, or exempt its tables.",
            "A rollback by hand, or a tool that skips version numbers, is refused until 'lockwatch fence exempt DB.TABLE'.");

    /** The flag that picks the triggers' definer. */
    static final class Definer {
        @Option(
                names = "--as-definer",
                description = "The triggers run as the installing user, not as a locked account of their own."
                        + " Use the metastore's own database user: if the definer is ever dropped, every commit fails.")
        private boolean isInstaller;
    }

    /** A command that may change the fence, and then shows it. */
    abstract static class Step extends OneShot {
        /** What {@code --json} prints. */
        record Document(@JsonUnwrapped FenceState fence, List<String> warnings) {}

        @Mixin
        private OneSource source = new OneSource();

        /** Returns the exit status. */
        abstract int perform(Fence fence, MetastoreSettings metastore) throws SourceException;

        List<String> warnings() {
            return List.of();
        }

        @Override
        final int run() throws IOException {
            MetastoreSettings metastore = source.among(source.settings());
            try (Fence fence = Databases.dialectOf(metastore.database()).fence(metastore.database())) {
                int status = perform(fence, metastore);
                FenceState state = fence.state();
                answer(new Document(state, warnings()), () -> print(state));
                return status;
            } catch (SourceException e) {
                printError(e.getMessage());
                return ExitStatus.of(e.kind());
            }
        }

        /** An older lockwatch does not know what a later fence consists of. */
        static FenceState requireKnown(FenceState state) {
            if (state.version() > Fence.VERSION) {
                throw new ConfigException(state.detail());
            }
            return state;
        }

        private void print(FenceState state) {
            out().println(state.detail());
            if (state.provenAt() != null) {
                out().println("Version " + state.version() + ", proven at " + state.provenAt() + ".");
            }
            state.exempt().forEach(table -> out().println("Exempt: " + Printable.of(table)));
            warnings().forEach(warning -> out().println("Warning: " + warning));
        }
    }

    @Command(
            name = "sql",
            description = "Prints the DDL for a DBA, with the privileges that it needs. It connects to nothing.")
    static final class Sql extends OneShot {
        record Script(int version, String sql, List<String> statements) {}

        @Mixin
        private OneSource source = new OneSource();

        @Mixin
        private Definer definer = new Definer();

        @Option(
                names = "--dialect",
                paramLabel = "NAME",
                description = "mysql, mariadb or postgresql. By default that of the URL, or else mysql.")
        private @Nullable String dialect;

        @Override
        int run() throws IOException {
            Optional<DatabaseLogin> login =
                    source.isGiven() ? source.among(source.settings()).login() : Optional.empty();
            DatabaseKind kind = dialect == null
                    ? login.map(DatabaseLogin::kind).orElse(DatabaseKind.MYSQL)
                    : WireNamed.find(DatabaseKind.values(), dialect)
                            .orElseThrow(() -> new ConfigException(
                                    "--dialect must be one of " + WireNamed.list(DatabaseKind.values()) + "."));
            FenceScript mySql = new FenceScript(
                    login.map(DatabaseLogin::database).orElse("hive"),
                    definer.isInstaller,
                    kind == DatabaseKind.MARIADB);
            Script script = kind == DatabaseKind.POSTGRESQL
                    ? new Script(Fence.VERSION, PostgresFence.text(), PostgresFence.statements())
                    : new Script(Fence.VERSION, mySql.text(), mySql.statements());
            answer(script, () -> out().println(script.sql()));
            return ExitStatus.FINE;
        }
    }

    @Command(
            name = "install",
            description =
                    "Installs what is missing of the fence, and proves it with a stale swap on a throwaway table.")
    static final class Install extends Step {
        @Mixin
        private Definer definer = new Definer();

        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            requireKnown(fence.state());
            Optional<String> failure = new FenceInstaller(metastore, fence, definer.isInstaller).install();
            failure.ifPresent(this::printError);
            return failure.isEmpty() && fence.state().state() == FenceState.Kind.PROVEN
                    ? ExitStatus.FINE
                    : ExitStatus.FINDING;
        }

        @Override
        List<String> warnings() {
            return WARNINGS;
        }
    }

    @Command(name = "status", description = "Shows the fence. The exit status is 0 only if it is installed and proven.")
    static final class Status extends Step {
        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            return fence.state().state() == FenceState.Kind.PROVEN ? ExitStatus.FINE : ExitStatus.FINDING;
        }
    }

    @Command(name = "exempt", description = "Lets one table be swapped to any version, for a rollback or a sync tool.")
    static final class Exempt extends Step {
        @Parameters(paramLabel = "DB.TABLE")
        private String table = "";

        @Option(names = "--undo", description = "Fences the table again.")
        private boolean undo;

        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            String name = table.strip().replace("`", "");
            if (!name.matches("[^.*?\\s]{1,128}\\.[^*?\\s]{1,256}")) {
                throw new ConfigException(
                        "Name one table with its database, like sales.orders. Patterns are not taken.");
            }
            if (requireKnown(fence.state()).version() == 0) {
                return ExitStatus.FINDING;
            }
            fence.setExempt(name, !undo);
            return ExitStatus.FINE;
        }
    }

    @Command(name = "remove", description = "Removes the fence, with its exemptions and its account.")
    static final class Remove extends Step {
        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            requireKnown(fence.state());
            fence.remove();
            return ExitStatus.FINE;
        }
    }
}
