package io.lockwatch.cli;

import io.lockwatch.config.Settings;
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
import io.lockwatch.journal.FileJournal;
import io.lockwatch.plugin.ConfiguredSource;
import io.lockwatch.plugin.settings.ConfigException;
import io.lockwatch.plugin.support.SystemTicker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Releases with no service, and writes to the journal in a state directory. */
record LocalRelease(Settings settings, ConfiguredSource source, Path stateDir) implements ReleaseTarget {
    @Override
    public Optional<Lock> rootBlockerOf(String table) throws SourceException {
        try (Source store = source.openForOneLook(SystemTicker.INSTANCE)) {
            List<Lock> chain = new OneShotContext(settings, stateDir)
                    .read(source, store)
                    .readModel()
                    .readDetails(details -> details.blockersOf(table));
            return chain.stream().reduce((waiter, blocker) -> blocker);
        }
    }

    @Override
    public ReleaseResult release(Order order) throws SourceException {
        source.checkLockId(order.id());
        OneShotContext context = new OneShotContext(settings, stateDir);
        try (Source store = source.openForOneLook(SystemTicker.INSTANCE)) {
            store.checkAccess(true);
            FileJournal journal = new FileJournal(stateDir, settings.journalRetention(), InstantSource.system());
            List<Event> reports = order.isTransaction() ? List.of() : reports(journal, order.id());
            reports.forEach(store::recall);
            Board board = context.boardFor(source, store);
            // All of it, so that the journal can say who was waiting.
            board.replaceAll(store.readAll());
            ReleaseRequest request = new ReleaseRequest(
                    new Subject(order.isTransaction(), Subject.idOf(order.id())),
                    order.reason(),
                    order.force(),
                    caller(),
                    Optional.ofNullable(order.holder()));
            return new ManualReleases(board, store, new Releaser(journal, board.budget(), SystemTicker.INSTANCE))
                    .release(request, new ManualReleases.Reported(lastReported(reports), openReport(reports)));
        } catch (IOException e) {
            throw ConfigException.unusable(stateDir, e);
        }
    }

    private List<Event> reports(FileJournal journal, String id) throws IOException {
        List<Event> reports = new ArrayList<>();
        journal.reader().recall(event -> {
            boolean ours = event.data().source().equals(source.name())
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
