package io.lockwatch.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.lockwatch.audit.FencePreview;
import io.lockwatch.config.ConfigException;
import io.lockwatch.config.DatabaseKind;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.WireNamed;
import io.lockwatch.events.text.Printable;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.Definer;
import io.lockwatch.source.hive.jdbc.Fence;
import io.lockwatch.source.hive.jdbc.FenceLog;
import io.lockwatch.source.hive.jdbc.FenceLog.ReleasedHolder;
import io.lockwatch.source.hive.jdbc.FenceScript;
import io.lockwatch.source.hive.mysql.MySqlFenceScripts;
import io.lockwatch.source.hive.postgres.PostgresFence;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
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
            FenceCommand.Prove.class,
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

    private static final int HOLDERS_NAMED = 5;

    /** The flags that pick the account that the triggers run as, on MySQL and MariaDB. */
    static final class DefinerFlags {
        @Option(
                names = "--definer",
                paramLabel = "USER@HOST",
                description = "The account that the triggers run as, on MySQL and MariaDB. Name the metastore's own:"
                        + " without its definer, every commit fails.")
        private @Nullable String account;

        @Option(
                names = "--as-definer",
                description = "The triggers run as the installing user, who should be the metastore's own.")
        private boolean isInstaller;

        Optional<Definer> definer() {
            if (isInstaller && account != null) {
                throw new ConfigException("Give either --definer or --as-definer.");
            }
            return isInstaller
                    ? Optional.of(Definer.INSTALLER)
                    : Optional.ofNullable(account).map(Definer::named);
        }
    }

    /** The flag that takes the fence away from a holder that may still wake. */
    static final class Force {
        @Option(
                names = "--force",
                description =
                        "Goes ahead although a holder that was released behind the fence in the last day may still wake,"
                                + " and overwrite later commits.")
        private boolean given;
    }

    /** A command that may change the fence, and then shows it. */
    abstract static class Step extends OneShot {
        /** What {@code --json} prints. */
        record Document(
                @JsonUnwrapped FenceState fence,
                List<String> warnings,
                @JsonInclude(JsonInclude.Include.NON_NULL) FencePreview.@Nullable Tally swaps) {}

        @Mixin
        private OneSource source = new OneSource();

        /** Returns the exit status. */
        abstract int perform(Fence fence, MetastoreSettings metastore) throws SourceException;

        List<String> warnings() {
            return List.of();
        }

        /** Whether it says, of a site without the fence, what the fence would have refused. */
        boolean showsPreview() {
            return false;
        }

        @Override
        final int run() throws IOException {
            Settings settings = source.settings();
            MetastoreSettings metastore = source.among(settings);
            try (Fence fence = Databases.fenceOf(metastore.database())) {
                int status = perform(fence, metastore);
                FenceState state = fence.state();
                Optional<FencePreview.Tally> swaps = state.state() == FenceState.Kind.ABSENT && showsPreview()
                        ? FencePreview.read(settings.stateDir(), metastore.name())
                        : Optional.empty();
                answer(new Document(state, warnings(), swaps.orElse(null)), () -> {
                    print(state);
                    if (state.state() == FenceState.Kind.ABSENT && showsPreview()) {
                        FencePreviewText.of(swaps).forEach(out()::println);
                    }
                });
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

        /** The exit status of a change that is refused while any of those holders may wake. */
        final int refuseFor(List<ReleasedHolder> holders) {
            if (holders.isEmpty()) {
                return ExitStatus.FINE;
            }
            String named = holders.stream()
                    .limit(HOLDERS_NAMED)
                    .map(holder -> holder.description() + ", released at " + holder.releasedAt())
                    .collect(Collectors.joining("; "));
            printError(
                    "Nothing was changed, because without the fence a released holder could wake and overwrite later commits: "
                            + named
                            + (holders.size() > HOLDERS_NAMED
                                    ? "; and " + (holders.size() - HOLDERS_NAMED) + " more"
                                    : "")
                            + ". Wait until " + holders.get(0).releasedAt().plus(FenceLog.MAY_WAKE_FOR)
                            + ", or make sure that those processes have ended and add --force.");
            return ExitStatus.FINDING;
        }

        /** The exit status of a proof, given why it failed. */
        final int conclude(Fence fence, Optional<String> failure) throws SourceException {
            failure.ifPresent(this::printError);
            return failure.isEmpty() && fence.state().state() == FenceState.Kind.PROVEN
                    ? ExitStatus.FINE
                    : ExitStatus.FINDING;
        }

        private void print(FenceState state) {
            out().println(Printable.of(state.detail()));
            if (state.provenAt() != null) {
                out().println("Version " + state.version() + ", proven at " + state.provenAt() + ".");
            }
            if (state.version() == 1) {
                out().println("Version 1 can break backups and restores. 'lockwatch fence install' upgrades it.");
            }
            if (state.refused() != null) {
                out().println("Stale swaps refused: " + state.refused() + ".");
            }
            state.exempt().forEach(table -> out().println("Exempt: " + Printable.of(table)));
            warnings().forEach(warning -> out().println("Warning: " + warning));
        }
    }

    @Command(
            name = "sql",
            description = "Prints the SQL that installs or removes the fence, for a DBA. It connects to nothing.")
    static final class Sql extends OneShot {
        record Script(int version, String sql, List<String> statements) {}

        @Mixin
        private OneSource source = new OneSource();

        @Mixin
        private DefinerFlags definerFlags = new DefinerFlags();

        @Option(
                names = "--dialect",
                paramLabel = "NAME",
                description = "mysql, mariadb or postgresql. By default that of the URL, or else mysql.")
        private @Nullable String dialect;

        @Option(names = "--remove", description = "Prints the SQL that removes the fence.")
        private boolean remove;

        @Mixin
        private Force force = new Force();

        @Override
        int run() throws IOException {
            Optional<DatabaseLogin> login =
                    source.isGiven() ? source.among(source.settings()).login() : Optional.empty();
            DatabaseKind kind = dialect == null
                    ? login.map(DatabaseLogin::kind).orElse(DatabaseKind.MYSQL)
                    : WireNamed.find(DatabaseKind.values(), dialect)
                            .orElseThrow(() -> new ConfigException(
                                    "--dialect must be one of " + WireNamed.list(DatabaseKind.values()) + "."));
            FenceScript script =
                    scriptFor(kind, login.map(DatabaseLogin::database).orElse("hive"));
            answer(new Script(Fence.VERSION, script.text(), script.statements()), () -> out().println(script.text()));
            return ExitStatus.FINE;
        }

        private FenceScript scriptFor(DatabaseKind kind, String database) {
            Definer definer = definerFlags.definer().orElse(Definer.named("hive@%"));
            if (kind == DatabaseKind.POSTGRESQL) {
                return remove ? PostgresFence.removal(force.given) : PostgresFence.installation();
            }
            MySqlFenceScripts scripts = new MySqlFenceScripts(
                    database, kind == DatabaseKind.MARIADB, true, !definer.equals(Definer.INSTALLER));
            return remove ? scripts.removal(force.given) : scripts.installation(definer);
        }
    }

    @Command(
            name = "install",
            description =
                    "Installs, mends or upgrades the fence, and proves it with a stale swap on a throwaway table.")
    static final class Install extends Step {
        @Mixin
        private DefinerFlags definerFlags = new DefinerFlags();

        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            requireKnown(fence.state());
            return conclude(fence, new FenceInstaller(metastore, fence).install(definerFlags.definer()));
        }

        @Override
        List<String> warnings() {
            return WARNINGS;
        }
    }

    @Command(
            name = "prove",
            description =
                    "Proves an installed fence with a stale swap on a throwaway table. The service's own rights are enough.")
    static final class Prove extends Step {
        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            FenceState state = requireKnown(fence.state());
            return state.version() == 0 || state.state() == FenceState.Kind.BROKEN
                    ? ExitStatus.FINDING
                    : conclude(fence, new FenceInstaller(metastore, fence).prove());
        }
    }

    @Command(name = "status", description = "Shows the fence. The exit status is 0 only if it is installed and proven.")
    static final class Status extends Step {
        @Override
        boolean showsPreview() {
            return true;
        }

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

        @Mixin
        private Force force = new Force();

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
            if (undo) {
                fence.endExemption(name);
                return ExitStatus.FINE;
            }
            return refuseFor(fence.exempt(name, force.given));
        }
    }

    @Command(name = "remove", description = "Removes the fence, with its exemptions.")
    static final class Remove extends Step {
        @Mixin
        private Force force = new Force();

        private boolean wasVersion1;

        @Override
        int perform(Fence fence, MetastoreSettings metastore) throws SourceException {
            wasVersion1 = requireKnown(fence.state()).version() == 1;
            return refuseFor(fence.remove(force.given));
        }

        @Override
        List<String> warnings() {
            return wasVersion1
                    ? List.of(
                            "Version 1 kept no list of the holders that were released behind it. One that wakes now can"
                                    + " overwrite later commits: end the writers that lockwatch has released as overdue or abandoned.")
                    : List.of();
        }
    }
}
