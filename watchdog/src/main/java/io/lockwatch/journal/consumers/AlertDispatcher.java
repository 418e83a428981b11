package io.lockwatch.journal.consumers;

import static java.util.Objects.requireNonNull;

import io.lockwatch.alerts.Incidents;
import io.lockwatch.alerts.Losses;
import io.lockwatch.alerts.Page;
import io.lockwatch.alerts.PageText;
import io.lockwatch.alerts.Route;
import io.lockwatch.alerts.send.Outbox;
import io.lockwatch.alerts.send.Receiver;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Turns the journal's events into pages for one receiver, and sends them. The stored offset moves past an event only
 * once all its pages have been sent or given up.
 */
public final class AlertDispatcher implements JournalConsumer {
    /** With more open incidents than this, the stored position is too large to write after every page. */
    private static final int SAVE_EACH_PAGE_UP_TO = 100;

    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);

    /**
     * What is stored between processes.
     *
     * @param after the id of the last event that has been handled
     * @param unheard the keys of the open incidents whose last page was given up
     */
    record Position(int format, String after, Set<String> unheard, Incidents.Memory memory) {}

    private final String name;
    private final ConsumerOffset<Position> offset;
    private final Incidents incidents;
    private final Receiver receiver;
    private final Outbox outbox;
    private final LostCommits lostCommits;
    private final JournalReader.Tail tail;
    private final Supplier<Optional<String>> journalProblem;
    private final Deque<Event> unread = new ArrayDeque<>();
    private String after;

    /** The id of the last loss or acknowledgement that was read from the journal. */
    private String lastLossEventId = "";

    private @Nullable Losses adopted;
    private boolean hasAdopted;
    private volatile String deliveredUpTo = "";
    private boolean unsaved = true;
    private Instant saveAt = Instant.MIN;

    public AlertDispatcher(
            String name,
            Settings settings,
            JournalReader journal,
            Supplier<Optional<String>> journalProblem,
            LostCommits lostCommits)
            throws IOException {
        Settings.Alerts alerts = settings.alerts().orElseThrow();
        this.name = name;
        this.journalProblem = journalProblem;
        this.lostCommits = lostCommits;
        receiver = requireNonNull(alerts.receivers().get(name));
        offset = new ConsumerOffset<>(settings.stateDir(), "receiver-" + name, Position.class);
        outbox = new Outbox(name, receiver, InstantSource.system());
        Optional<Position> saved = offset.read();
        after = saved.map(Position::after).orElse("");
        incidents = new Incidents(
                saved.map(Position::memory).orElse(Incidents.Memory.EMPTY),
                new PageText(alerts.configFile(), settings.stateDir()),
                page -> Route.leadsTo(name, alerts.routes(), page));
        if (saved.isEmpty()) {
            // A new receiver is told of the incidents that are open now, and not of those that are over.
            journal.recall(event -> {
                if (!Losses.concern(event)) {
                    incidents.on(event);
                }
                after = event.id();
            });
            incidents.adopt(lostCommits.losses());
            outbox.add(incidents.firing());
        } else {
            outbox.inheritUnheard(saved.get().unheard());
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
            // Taken before the journal is read. If the journal then has nothing new, this dispatcher has seen every
            // event behind these losses.
            LostCommits.Position shared = lostCommits.position();
            if (readJournal() && shared.after().compareTo(lastLossEventId) >= 0 && outbox.isEmpty()) {
                adopt(shared.losses());
                outbox.resendUnheard(incidents::firing);
            }
        }
        if (outbox.isEmpty()) {
            outbox.remind(() -> incidents.reminders(Instant.now()));
            return IDLE_PAUSE;
        }
        Duration pause = outbox.sendNext();
        unsaved = true;
        if (outbox.isEmpty() && incidents.memory().open().size() <= SAVE_EACH_PAGE_UP_TO) {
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

    private void adopt(Losses losses) {
        if (losses.equals(adopted)) {
            return;
        }
        List<Page> endedElsewhere = incidents.adopt(losses);
        // The other replica has sent these resolutions. But a page or reminder from this one may have opened the
        // incident again since.
        if (receiver.keepsIncidents()) {
            outbox.add(endedElsewhere);
        }
        if (!hasAdopted) {
            // Any reminder that went out before now lacked the lost commits.
            outbox.remindSoon();
            hasAdopted = true;
        }
        adopted = losses;
        unsaved = true;
    }

    /** Reads events until one gives a page. Returns true if the journal had no new event. */
    private boolean readJournal() {
        // A journal that cannot be written cannot record its own failure, so that page is made here.
        Optional<String> problem = journalProblem.get();
        reportUnjournaled(
                problem.isPresent() ? EventType.SOURCE_BLIND : EventType.SOURCE_RECOVERED,
                EventData.about(EventData.ALL_SOURCES, problem.orElse("The journal can be written again.")));
        boolean atEnd = false;
        try {
            if (unread.isEmpty()) {
                atEnd = !unread.addAll(tail.next(BATCH_SIZE));
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(AlertDispatcher.class)
                    .debug("The journal cannot be read; its writers report why", e);
        }
        while (outbox.isEmpty() && !unread.isEmpty()) {
            Event event = unread.removeFirst();
            outbox.add(incidents.on(event));
            after = event.id();
            unsaved = true;
            if (Losses.concern(event)) {
                lastLossEventId = after;
                adopted = null;
            }
        }
        return atEnd;
    }

    /** No watcher would ever clear the incidents of a source that has been taken out of the configuration. */
    private void resolveUnwatched(Settings settings) {
        for (Event event : openEvents()) {
            String source = event.data().source();
            if (!source.equals(EventData.ALL_SOURCES)
                    && settings.sources().stream()
                            .noneMatch(watched -> watched.name().equals(source))) {
                reportUnjournaled(
                        event.data().judged().isPresent() ? EventType.ZOMBIE_CLEARED : EventType.SOURCE_RECOVERED,
                        event.data().because("Its source is no longer watched."));
            }
        }
    }

    private void reportUnjournaled(EventType type, EventData data) {
        outbox.add(incidents.on(Event.of(UUID.randomUUID().toString(), Instant.now(), type, data)));
    }

    private void saveIfDue() {
        if (unsaved && Instant.now().isAfter(saveAt)) {
            save();
        }
    }

    private void save() {
        offset.save(new Position(1, after, outbox.unheard(), incidents.memory()));
        unsaved = false;
        saveAt = Instant.now().plus(SAVE_INTERVAL);
    }
}
