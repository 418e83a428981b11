package io.lockwatch.config;

import io.lockwatch.alerts.Route;
import io.lockwatch.alerts.Severity;
import io.lockwatch.alerts.send.Alertmanager;
import io.lockwatch.alerts.send.Endpoint;
import io.lockwatch.alerts.send.PagerDuty;
import io.lockwatch.alerts.send.Receiver;
import io.lockwatch.alerts.send.Slack;
import io.lockwatch.alerts.send.Webhook;
import io.lockwatch.events.WireNamed;
import io.lockwatch.events.text.Glob;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;

/** Reads the {@code alerts} key. */
final class AlertsSection {
    private static final String[] KINDS = {"slack", "pagerduty", "alertmanager", "webhook"};

    private AlertsSection() {}

    static Settings.Alerts read(Value value) {
        Section alerts = new Section(value, "receivers", "routes");
        Map<String, Receiver> receivers = new LinkedHashMap<>();
        alerts.require("receivers").entries().forEach((name, entry) -> receivers.put(name, receiver(entry)));
        if (receivers.isEmpty()) {
            throw value.error("has no receiver. Add one, or remove the key.");
        }
        return new Settings.Alerts(
                receivers,
                alerts.list("routes").stream()
                        .map(route -> route(route, receivers.keySet()))
                        .toList(),
                value.file().toAbsolutePath().normalize(),
                alerts.require("receivers").entries().values().stream()
                        .flatMap(AlertsSection::secretsIn)
                        .toList());
    }

    /** Every setting of a receiver is a URL or a key. */
    private static Stream<Secret> secretsIn(Value value) {
        return value.isScalar()
                ? Stream.of(new Secret(value.text().strip()))
                : value.entries().values().stream().flatMap(AlertsSection::secretsIn);
    }

    private static Receiver receiver(Value value) {
        Section kinds = new Section(value, KINDS);
        if (value.entries().size() != 1) {
            throw value.error("must have exactly one of " + String.join(", ", KINDS) + ".");
        }
        return kinds.mentioned("slack")
                .<Receiver>map(slack -> new Slack(endpoint(new Section(slack, "webhook").require("webhook"))))
                .or(() -> kinds.mentioned("pagerduty").map(AlertsSection::pagerDuty))
                .or(() -> kinds.mentioned("alertmanager")
                        .map(server -> Alertmanager.at(endpoint(new Section(server, "url").require("url")))))
                .orElseGet(() -> webhook(kinds.mentioned("webhook").orElseThrow()));
    }

    private static Receiver pagerDuty(Value value) {
        Section section = new Section(value, "routing-key", "url");
        return new PagerDuty(
                section.get("url").map(AlertsSection::endpoint).orElse(PagerDuty.DEFAULT_ENDPOINT),
                section.require("routing-key")
                        .word("\\S{32}", "must be the 32 characters of an Events API v2 integration key."));
    }

    private static Receiver webhook(Value value) {
        Section section = new Section(value, "url", "secret");
        return new Webhook(
                endpoint(section.require("url")), section.mentioned("secret").map(AlertsSection::signingKey));
    }

    private static SecretKeySpec signingKey(Value secret) {
        try {
            return Webhook.keyFrom(secret.word());
        } catch (IllegalArgumentException e) {
            throw secret.error("starts with whsec_, so base64 must follow.");
        }
    }

    private static Endpoint endpoint(Value url) {
        return Endpoint.parse(url.word())
                .orElseThrow(() -> url.error("must be a URL that starts with https:// or http://."));
    }

    private static Route route(Value value, Set<String> receivers) {
        Section route = new Section(value, "match", "to");
        Map<Route.Field, List<Glob>> match = new EnumMap<>(Route.Field.class);
        route.get("match").ifPresent(rules -> {
            Section fields = new Section(
                    rules,
                    Stream.of(Route.Field.values()).map(WireNamed::wireName).toArray(String[]::new));
            for (Route.Field field : Route.Field.values()) {
                fields.mentioned(field.wireName())
                        .ifPresent(patterns -> match.put(
                                field,
                                patterns.items().stream()
                                        .map(pattern -> new Glob(
                                                field == Route.Field.SEVERITY
                                                        ? pattern.oneOf(Severity.values())
                                                                .wireName()
                                                        : pattern.word()))
                                        .toList()));
            }
        });
        List<Value> targets = route.require("to").items();
        for (Value target : targets) {
            if (!receivers.contains(target.word())) {
                throw target.error(
                        "names a receiver that does not exist. Use one of " + String.join(", ", receivers) + ".");
            }
        }
        return new Route(match, targets.stream().map(Value::word).toList());
    }
}
