package io.lockwatch.cli;

import static java.util.Objects.requireNonNull;

import io.lockwatch.events.EventJson;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Transaction;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "scan", description = "Shows the locks now, each with its verdict and whom it blocks. Changes nothing.")
final class ScanCommand implements Callable<Integer> {
    /** What {@code --json} prints. */
    record Document(List<Lock> locks, List<Transaction> transactions) {}

    @Mixin
    private SourceOptions options = new SourceOptions();

    @Option(names = "--json", description = "Prints one JSON document instead of a table.")
    private boolean json;

    @Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        // Quarkus is not started, so nothing would ever print what the libraries log.
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.OFF);
        CommandLine command = requireNonNull(spec).commandLine();
        Scan scan = Scan.of(options.settings());
        if (json && !scan.sources().isEmpty()) {
            Document document = new Document(
                    zombiesFirst(scan.sources().stream().flatMap(source -> source.locks().stream())),
                    zombiesFirst(scan.sources().stream().flatMap(source -> source.transactions().stream())));
            command.getOut().println(EventJson.mapper().writeValueAsString(document));
        } else if (!json) {
            ScanTable table = new ScanTable(command.getOut(), wantsColour());
            scan.sources().forEach(table::print);
        }
        command.getOut().flush();
        scan.failures().forEach(failure -> Main.printError(command, failure.message()));
        return scan.exitStatus();
    }

    @SuppressWarnings("SystemConsoleNull") // The launcher makes later JDKs answer as 17 does.
    private static boolean wantsColour() {
        return System.console() != null && CommandLine.Help.Ansi.AUTO.enabled();
    }

    private static <T extends Judged> List<T> zombiesFirst(Stream<T> entries) {
        return entries.sorted(Comparator.comparing(entry -> !entry.verdict().isZombie()))
                .toList();
    }
}
