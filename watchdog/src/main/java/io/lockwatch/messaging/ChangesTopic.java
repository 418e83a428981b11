package io.lockwatch.messaging;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.config.Settings;
import io.lockwatch.threads.Chore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the changes topic with a short retention, before a broker can create it with its default of a week. */
final class ChangesTopic implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(ChangesTopic.class);
    private static final String TEN_MINUTES = "600000";

    private final Settings.Kafka kafka;
    private volatile boolean answered;
    private boolean warned;

    ChangesTopic(Settings.Kafka kafka) {
        this.kafka = kafka;
    }

    boolean mayBeUsed() {
        return answered;
    }

    @Override
    public Duration round() throws InterruptedException {
        if (answered) {
            return Duration.ofDays(1);
        }
        String name = KafkaClients.changesTopic(kafka);
        NewTopic topic = new NewTopic(name, Optional.empty(), Optional.empty())
                .configs(Map.of("retention.ms", TEN_MINUTES, "segment.ms", TEN_MINUTES));
        Admin admin = Admin.create(KafkaClients.common(kafka));
        try {
            admin.createTopics(List.of(topic), new CreateTopicsOptions().timeoutMs(5_000))
                    .all()
                    .get();
            answered = true;
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            answered = !(cause instanceof RetriableException);
            if (!(cause instanceof TopicExistsException) && !warned) {
                warned = true;
                LOG.warn(
                        "Topic {} could not be created at {} ({}). Until changes flow through it, the databases are polled.",
                        name,
                        kafka.bootstrap(),
                        cause.getClass().getSimpleName());
            }
        } finally {
            admin.close(Duration.ZERO);
        }
        return Duration.ofSeconds(1);
    }
}
