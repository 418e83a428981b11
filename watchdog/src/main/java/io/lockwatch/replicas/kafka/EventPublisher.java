package io.lockwatch.replicas.kafka;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.config.Settings;
import io.lockwatch.events.Event;
import io.lockwatch.journal.JournalReader;
import io.lockwatch.journal.consumers.ConsumerOffset;
import io.lockwatch.journal.consumers.JournalConsumer;
import io.lockwatch.journal.consumers.ReceiverStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the journal to the events topic. After a failure it sends the whole batch again, to keep the events in order.
 */
public final class EventPublisher implements JournalConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(EventPublisher.class);
    private static final Duration RETRY = Duration.ofSeconds(2);

    record Position(int format, String after) {}

    private final EventsTopic topic;
    private final ConsumerOffset<Position> offset;
    private final JournalReader.Tail tail;
    private final AtomicLong retried = new AtomicLong();
    private volatile String sentUpTo;
    private List<Event> unsent = List.of();
    private volatile Optional<String> problem = Optional.empty();

    public EventPublisher(Settings settings, JournalReader journal) throws IOException {
        topic = new EventsTopic(settings.kafka().orElseThrow(), settings.journalRetention());
        offset = new ConsumerOffset<>(settings.stateDir(), "topic-" + topic.name(), Position.class);
        sentUpTo = offset.read().map(Position::after).orElse("");
        tail = journal.tail(sentUpTo);
    }

    @Override
    public ReceiverStatus status() {
        return new ReceiverStatus("kafka:" + topic.name(), problem, retried.get(), 0, null);
    }

    @Override
    public boolean owes(String eventId) {
        return sentUpTo.compareTo(eventId) < 0;
    }

    @Override
    public Duration round() throws InterruptedException {
        try {
            unsent = unsent.isEmpty() ? tail.next(BATCH_SIZE) : unsent;
            topic.send(unsent);
        } catch (IOException | ExecutionException | KafkaException e) {
            retried.incrementAndGet();
            String reason = "Events cannot be sent to " + topic.name() + " ("
                    + requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + "); they wait in the journal.";
            if (problem.isEmpty()) {
                LOG.warn(reason);
            }
            problem = Optional.of(reason);
            return RETRY;
        }
        problem = Optional.empty();
        if (unsent.isEmpty()) {
            return IDLE_PAUSE;
        }
        sentUpTo = unsent.get(unsent.size() - 1).id();
        offset.save(new Position(1, sentUpTo));
        unsent = List.of();
        return Duration.ZERO;
    }

    @Override
    public void finish() {
        topic.close();
    }
}
