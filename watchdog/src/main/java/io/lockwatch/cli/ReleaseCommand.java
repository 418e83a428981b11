package io.lockwatch.cli;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import io.lockwatch.config.SourceSettings;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.watch.ManualReleases;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.text.Printable;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.source.Sources;
import io.lockwatch.support.SystemTicker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        description =
                "Releases one lock, or aborts its transaction, and writes who asked and why to the journal. It needs no running service.")
final class ReleaseCommand extends OneShot {
    /** What {@code --json} prints. */
    record Document(
            boolean released, @Nullable Lock lock, @Nullable String reason) {}

    @Parameters(paramLabel = "ID", description = "The lock's id, as scan shows it.")
    private String id = "";

    @Option(
            names = "--holder",
            paramLabel = "AGENT",
            description =
                    "Releases it only if this still holds it. For a Redisson lock, the default is the holder that was last reported.")
    private @Nullable String holder;

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why, for the journal.")
    private String reason = "";

    @Option(
            names = "--force",
            description = "Needed unless the lock's action is release. If the writer lives, a commit may be lost.")
    private boolean force;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "The service's state directory, if the configuration gives a relative one.")
    private @Nullable Path stateDir;

    @Mixin
    private OneSource source = new OneSource();

    @Override
    int run() throws IOException {
        if (!ReleaseRequest.isGoodReason(reason)) {
            throw new ConfigException(
                    "--reason must be a text of 1 to " + ReleaseRequest.REASON_LIMIT + " characters.");
        }
        ReleaseResult result = release(source.settings());
        if (result instanceof ReleaseResult.Released released) {
            Lock lock = released.lock();
            answer(
                    new Document(true, lock, null),
                    () -> out().println(Printable.of(
                            "Released " + lock.verdict().wireName() + " lock " + id + " on "
                                    + lock.targets().get(0).qualifiedName()
                                    + (lock.txn() == null ? "." : ", by aborting transaction " + lock.txn() + "."))));
            return ExitStatus.FINE;
        }
        if (result instanceof ReleaseResult.Unavailable unavailable) {
            printError(unavailable.reason());
            return ExitStatus.of(unavailable.kind());
        }
        String why = result instanceof ReleaseResult.Refused refused ? refused.reason() : ReleaseResult.Gone.REASON;
        answer(new Document(false, null, why), () -> printError("Lock " + id + " was not released. " + why));
        return ExitStatus.FINDING;
    }

    private ReleaseResult release(Settings settings) {
        SourceSettings chosen =
                source.among(settings.sources(), settings.redisson().isEmpty() ? "metastore" : "source");
        if (chosen instanceof MetastoreSettings && !id.matches("0|-?[1-9]\\d{0,17}")) {
            throw new ConfigException(
                    "A metastore's lock id is a number without leading zeros. 'lockwatch scan' shows them.");
        }
        Path state = requireNonNullElse(stateDir, settings.stateDir());
        OneShotContext context = new OneShotContext(settings, state);
        try (Source store = Sources.forOneLook(chosen, SystemTicker.INSTANCE)) {
            store.checkAccess(true);
            FileJournal journal = new FileJournal(state, settings.journalRetention(), InstantSource.system());
            List<Event> reports = reports(journal, chosen.name());
            reports.forEach(store::recall);
            Board board = context.boardFor(chosen, store);
            // All of it, so that the journal can say who was waiting.
            board.replaceAll(store.readAll());
            ReleaseRequest request =
                    new ReleaseRequest(Subject.idOf(id), reason, force, caller(), Optional.ofNullable(holder));
            return new ManualReleases(board, store, new Releaser(journal, board.budget()))
                    .release(request, new ManualReleases.Reported(lastReported(reports), openReport(reports)));
        } catch (SourceException e) {
            return new ReleaseResult.Unavailable(e.getMessage(), e.kind());
        } catch (IOException e) {
            throw ConfigException.unusable(state, e);
        }
    }

    private List<Event> reports(FileJournal journal, String name) throws IOException {
        List<Event> reports = new ArrayList<>();
        journal.reader().recall(event -> {
            boolean ours = event.data().source().equals(name)
                    && event.data().lock() != null
                    && event.data().lock().id().equals(id);
            if (ours
                    && Stream.of(EventType.ZOMBIE_DETECTED, EventType.RELEASE_WITHHELD, EventType.ZOMBIE_CLEARED)
                            .anyMatch(event::is)) {
                reports.add(event);
            }
        });
        return reports;
    }

    private static Optional<Lock> lastReported(List<Event> reports) {
        return reports.stream()
                .flatMap(event -> Stream.ofNullable(event.data().lock()))
                .reduce((earlier, later) -> later);
    }

    private static Optional<Lock> openReport(List<Event> reports) {
        return reports.stream()
                .reduce((earlier, later) -> later)
                .filter(event -> !event.is(EventType.ZOMBIE_CLEARED))
                .map(event -> event.data().lock());
    }

    static String caller() {
        String user = "cli as " + System.getProperty("user.name");
        try {
            return user + " on " + InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return user;
        }
    }
}
