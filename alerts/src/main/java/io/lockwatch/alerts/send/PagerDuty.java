package io.lockwatch.alerts.send;

import io.lockwatch.alerts.Page;
import io.lockwatch.events.text.Printable;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Events API v2. It gets incidents only: a notice must wake nobody. */
public record PagerDuty(Endpoint endpoint, String routingKey) implements Receiver {
    public static final Endpoint DEFAULT_ENDPOINT = new Endpoint(URI.create("https://events.pagerduty.com/v2/enqueue"));

    private static final int SUMMARY_LIMIT = 1_024;
    private static final int NAME_LIMIT = 255;

    @Override
    public boolean isReadByPeople() {
        return true;
    }

    @Override
    public Optional<HttpRequest> request(Page page, Instant now) {
        return switch (page.kind()) {
            case OPENED, UPDATED, REFRESHED ->
                Optional.of(endpoint.post(Map.of(
                        "routing_key",
                        routingKey,
                        "dedup_key",
                        page.key(),
                        "event_action",
                        "trigger",
                        "client",
                        "lockwatch",
                        "links",
                        Stream.ofNullable(page.text().link())
                                .map(link -> Map.of("href", link, "text", "Open it in lockwatch"))
                                .toList(),
                        "payload",
                        payload(page))));
            case RESOLVED -> Optional.of(resolve(page.key()));
            case NOTICE, REPEAT_OFFENDER -> Optional.empty();
        };
    }

    @Override
    public boolean keepsIncidents() {
        return true;
    }

    @Override
    public Reply resolveByKey(String key, Poster poster, Instant now) throws InterruptedException {
        return poster.post(resolve(key), now);
    }

    @Override
    public String toString() {
        return "PagerDuty at " + endpoint;
    }

    private HttpRequest resolve(String key) {
        return endpoint.post(Map.of("routing_key", routingKey, "dedup_key", key, "event_action", "resolve"));
    }

    private static Map<String, Object> payload(Page page) {
        Map<String, String> details = new LinkedHashMap<>(page.text().facts());
        page.text().steps().forEach(step -> details.put(step.advice(), step.command()));
        Map<String, Object> payload = new LinkedHashMap<>();
        payload.put("summary", Endpoint.cut(page.text().title(), SUMMARY_LIMIT));
        payload.put("source", Endpoint.cut(Printable.of(page.labels().source()), NAME_LIMIT));
        payload.put("severity", page.severity().wireName());
        payload.put("timestamp", page.event().time());
        page.labels().tables().stream()
                .findFirst()
                .ifPresent(table -> payload.put("component", Endpoint.cut(Printable.of(table), NAME_LIMIT)));
        page.event()
                .data()
                .judged()
                .ifPresent(zombie -> payload.put("class", zombie.verdict().wireName()));
        payload.put("custom_details", details);
        return payload;
    }
}
