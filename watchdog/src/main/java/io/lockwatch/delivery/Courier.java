package io.lockwatch.delivery;

import static java.util.Objects.requireNonNull;

import io.lockwatch.alerts.Incidents;
import io.lockwatch.alerts.Route;
import io.lockwatch.alerts.Wording;
import io.lockwatch.alerts.send.Outbox;
import io.lockwatch.config.Settings;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.journal.JournalReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Brings one receiver its pages. The bookmark moves past an event only once all its pages have been dealt with. */
public final class Courier implements Follower {
    /** With more open incidents than this, the bookmark is too large to write after every page. */
    private static final int SMALL = 100;

    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);

    record Position(int format, String after, Set<String> unheard, Incidents.Memory memory) {}

    private final String name;
    private final Bookmark<Position> bookmark;
    private final Incidents incidents;
    private final Outbox outbox;
    private final JournalReader.Tail tail;
    private final Supplier<Optional<String>> journalProblem;
    private final Deque<Event> unread = new ArrayDeque<>();
    private String after;
    private volatile String deliveredUpTo = "";
    private boolean unsaved = true;
    private Instant saveAt = Instant.MIN;

    public Courier(String name, Settings settings, JournalReader journal, Supplier<Optional<String>> journalProblem)
            throws IOException {
        Settings.Alerts alerts = settings.alerts().orElseThrow();
        this.name = name;
        this.journalProblem = journalProblem;
        bookmark = new Bookmark<>(settings.stateDir(), "receiver-" + name, Position.class);
        outbox = new Outbox(name, requireNonNull(alerts.receivers().get(name)), InstantSource.system());
        Optional<Position> saved = bookmark.read();
        after = saved.map(Position::after).orElse("");
        incidents = new Incidents(
                saved.map(Position::memory).orElse(Incidents.Memory.EMPTY),
                new Wording(alerts.configFile(), settings.stateDir()),
                page -> Route.leadsTo(name, alerts.routes(), page));
        if (saved.isEmpty()) {
            // A new receiver hears what is open now, and nothing of what is over.
            journal.recall(event -> {
                incidents.on(event);
                after = event.id();
            });
            outbox.add(incidents.firing());
        } else {
            // The restart may well be the one that mends the receiver's settings.
            outbox.add(incidents.firing().stream()
                    .filter(page -> saved.get().unheard().contains(page.key()))
                    .toList());
        }
        resolveUnwatched(settings);
        tail = journal.tail(after);
    }

    /** The events behind the open incidents. A watcher must know of them even if the journal has let them expire. */
    public List<Event> openEvents() {
        return incidents.memory().open().stream().map(Incidents.Open::latest).toList();
    }

    @Override
    public ReceiverStatus status() {
        return new ReceiverStatus(name, outbox.problem(), outbox.retried(), outbox.dropped());
    }

    @Override
    public boolean owes(String eventId) {
        return deliveredUpTo.compareTo(eventId) < 0;
    }

    @Override
    public Duration round() throws InterruptedException {
        if (outbox.isEmpty()) {
            deliveredUpTo = after;
            saveIfDue();
            takeNews();
        }
        if (outbox.isEmpty()) {
            outbox.remind(incidents::firing);
            return IDLE_PAUSE;
        }
        Duration pause = outbox.sendNext();
        unsaved = true;
        if (outbox.isEmpty() && incidents.memory().open().size() <= SMALL) {
            save();
        }
        return pause;
    }

    @Override
    public void finish() {
        if (outbox.isEmpty() && unsaved) {
            save();
        }
    }

    private void takeNews() {
        // The one thing that the journal cannot tell is that it is broken.
        Optional<String> problem = journalProblem.get();
        tell(
                problem.isPresent() ? EventType.SOURCE_BLIND : EventType.SOURCE_RECOVERED,
                EventData.about(EventData.ALL_SOURCES, problem.orElse("The journal can be written again.")));
        try {
            if (unread.isEmpty()) {
                unread.addAll(tail.next(BATCH_SIZE));
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Courier.class).debug("The journal cannot be read; its writers report why", e);
        }
        while (outbox.isEmpty() && !unread.isEmpty()) {
            Event event = unread.removeFirst();
            outbox.add(incidents.on(event));
            after = event.id();
            unsaved = true;
        }
    }

    /** No watcher would ever clear the incidents of a source that has been taken out of the configuration. */
    private void resolveUnwatched(Settings settings) {
        for (Event event : openEvents()) {
            String source = event.data().source();
            if (!source.equals(EventData.ALL_SOURCES)
                    && settings.sources().stream()
                            .noneMatch(watched -> watched.name().equals(source))) {
                tell(
                        event.data().judged().isPresent() ? EventType.ZOMBIE_CLEARED : EventType.SOURCE_RECOVERED,
                        event.data().because("Its source is no longer watched."));
            }
        }
    }

    private void tell(EventType type, EventData data) {
        outbox.add(incidents.on(Event.of(UUID.randomUUID().toString(), Instant.now(), type, data)));
    }

    private void saveIfDue() {
        if (unsaved && Instant.now().isAfter(saveAt)) {
            save();
        }
    }

    private void save() {
        bookmark.save(new Position(1, after, outbox.unheard(), incidents.memory()));
        unsaved = false;
        saveAt = Instant.now().plus(SAVE_INTERVAL);
    }
}
