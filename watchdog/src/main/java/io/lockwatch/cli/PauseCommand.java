package io.lockwatch.cli;

import io.lockwatch.http.Commands;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Switches the service's automatic releases off or on. */
abstract class PauseCommand extends OneShot {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the journal.")
    private @Nullable String reason;

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    final int set(String route, String outcome) throws IOException {
        Map<String, String> body = reason == null ? Map.of() : Map.of("reason", checkedReason(reason));
        answer(options.service().post(route, body, Commands.Paused.class), () -> out().println(outcome));
        return ExitStatus.FINE;
    }

    @Command(
            name = "pause",
            description = "Stops all automatic releases, on every replica and across restarts. Pages go on.")
    static final class Pause extends PauseCommand {
        @Override
        int run() throws IOException {
            return set("pause", "Automatic releases are paused.");
        }
    }

    @Command(name = "resume", description = "Starts automatic releases again.")
    static final class Resume extends PauseCommand {
        @Override
        int run() throws IOException {
            return set("resume", "Automatic releases are on again.");
        }
    }
}
