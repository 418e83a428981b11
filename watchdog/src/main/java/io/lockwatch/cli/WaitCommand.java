package io.lockwatch.cli;

import io.lockwatch.config.Settings;
import io.lockwatch.config.TableList;
import io.lockwatch.events.Lock;
import io.lockwatch.support.SystemTicker;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description = "Returns as soon as a writer would get a table's lock, or names the holder at the timeout."
                + " It takes no lock, so it is a check and not a reservation.")
final class WaitCommand extends OneShot {
    /** What {@code --json} prints. */
    record Document(String table, boolean free, @Nullable Lock lock) {}

    @Parameters(paramLabel = "DB.TABLE", description = "The table.")
    private String name = "";

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationFlag.class,
            description = "How long to wait. The default is 5s; 0s looks once.")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private OneSource source = new OneSource();

    @Override
    int run() throws IOException, InterruptedException {
        long deadline = SystemTicker.INSTANCE.millis() + timeout.toMillis();
        String table = TableList.name(name);
        Settings settings = source.settings();
        try {
            LockPoller.View view = lastView(new LockPoller(settings, source.among(settings)), table, deadline);
            Optional<Lock> blocker = view.blockers().of(table);
            answer(
                    new Document(table, blocker.isEmpty(), blocker.orElse(null)),
                    () -> out().println(table
                            + blocker.map(lock -> " is blocked by " + view.describe(lock))
                                    .orElse(" is free.")));
            return blocker.isEmpty() ? ExitStatus.FINE : ExitStatus.FINDING;
        } catch (LockPoller.Blind blind) {
            printError(blind.trouble().message());
            return blind.trouble().exitStatus();
        }
    }

    private LockPoller.View lastView(LockPoller lookout, String table, long deadline)
            throws LockPoller.Blind, InterruptedException {
        LockPoller.View view = lookout.look();
        while (view.blockers().of(table).isPresent()) {
            long left = deadline - SystemTicker.INSTANCE.millis();
            if (left <= 0) {
                return lookout.lookWithPods(this::printError).orElse(view);
            }
            TimeUnit.MILLISECONDS.sleep(Math.min(left, lookout.pause()));
            view = lookout.look();
        }
        return view;
    }
}
