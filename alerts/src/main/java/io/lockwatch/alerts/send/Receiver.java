package io.lockwatch.alerts.send;

import io.lockwatch.alerts.Page;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One service that takes pages. It builds the HTTP requests, and an {@link Outbox} sends them. */
public sealed interface Receiver permits Slack, PagerDuty, Alertmanager, Webhook {
    /** Empty if this kind of page is not for this service. */
    Optional<HttpRequest> request(Page page, Instant now);

    /** The least time between two requests. */
    default Duration spacing() {
        return Duration.ZERO;
    }

    /** Whether its pages reach people as they are, so that a burst has to be folded. */
    default boolean isReadByPeople() {
        return false;
    }

    /** Whether it can ignore a resolution, so that each is repeated with the next few reminders. */
    default boolean mayIgnoreResolutions() {
        return false;
    }

    /** Whether the service keeps an incident open until it is resolved. A repeated resolution is then harmless. */
    default boolean keepsIncidents() {
        return false;
    }

    /** Ends an incident of which only the key is known. A service that holds none open has nothing to end. */
    default Reply resolveByKey(String key, Poster poster, Instant now) throws InterruptedException {
        return new Reply.Accepted();
    }

    /** The requests that repeat the open incidents, for a service that would otherwise forget them. */
    default List<HttpRequest> reminders(Supplier<List<Page>> firing, Instant now) {
        return List.of();
    }
}
