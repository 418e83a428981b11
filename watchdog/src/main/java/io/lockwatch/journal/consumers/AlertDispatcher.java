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

/** Brings one receiver its pages. The bookmark moves past an event only once all its pages have been dealt with. */
public final class AlertDispatcher implements JournalConsumer {
    /** With more open incidents than this, the bookmark is too large to write after every page. */
    private static final int SMALL = 100;

    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);

    record Position(int format, String after, Set<String> unheard, Incidents.Memory memory) {}

    private final String name;
    private final ConsumerOffset<Position> bookmark;
    private final Incidents incidents;
    private final Receiver receiver;
    private final Outbox outbox;
    private final LostCommits lostCommits;
    private final JournalReader.Tail tail;
    private final Supplier<Optional<String>> journalProblem;
    private final Deque<Event> unread = new ArrayDeque<>();
    private String after;

    /** The id of the last loss or acknowledgement that was read from the journal. */
    private String lastOfLosses = "";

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
        bookmark = new ConsumerOffset<>(settings.stateDir(), "receiver-" + name, Position.class);
        outbox = new Outbox(name, receiver, InstantSource.system());
        Optional<Position> saved = bookmark.read();
        after = saved.map(Position::after).orElse("");
        incidents = new Incidents(
                saved.map(Position::memory).orElse(Incidents.Memory.EMPTY),
                new PageText(alerts.configFile(), settings.stateDir()),
                page -> Route.leadsTo(name, alerts.routes(), page));
        if (saved.isEmpty()) {
            // A new receiver hears what is open now, and nothing of what is over.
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
            // Asked first: if the journal then has no news, this courier has read all that went into it.
            LostCommits.Position shared = lostCommits.position();
            if (takeNews() && shared.after().compareTo(lastOfLosses) >= 0 && outbox.isEmpty()) {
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

    private void adopt(Losses losses) {
        if (losses.equals(adopted)) {
            return;
        }
        List<Page> endedElsewhere = incidents.adopt(losses);
        // The other replica has told everybody. But a page or reminder from here may have opened the incident again.
        if (receiver.keepsIncidents()) {
            outbox.add(endedElsewhere);
        }
        if (!hasAdopted) {
            // A reminder that went out before this lacked the lost commits.
            outbox.remindSoon();
            hasAdopted = true;
        }
        adopted = losses;
        unsaved = true;
    }

    /** True if the journal had none. */
    private boolean takeNews() {
        // The one thing that the journal cannot tell is that it is broken.
        Optional<String> problem = journalProblem.get();
        tell(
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
                lastOfLosses = after;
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
