package io.lockwatch.alerts;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.WireNamed;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One message for people. Its text has no control characters, but may hold any other that a lock row can.
 *
 * @param key the same for all pages of one incident, in every process
 * @param labels as they were when the incident opened
 * @param formerSeverity that of the incident's previous page, or else this page's own
 * @param since when the incident opened
 * @param event what caused this page
 */
public record Page(
        Kind kind,
        String key,
        Severity severity,
        Severity formerSeverity,
        Labels labels,
        Instant since,
        Event event,
        Text text) {
    /** What a page does to an incident. */
    public enum Kind implements WireNamed {
        OPENED,
        UPDATED,
        /** Only the waiters have changed. It goes to receivers that can take that in without telling anybody. */
        REFRESHED,
        RESOLVED,
        /** Something was done, and nobody has to act. */
        NOTICE,
        /** A table or job keeps leaving zombies. */
        REPEAT_OFFENDER
    }

    /** What a page says. The facts are labels with their values, in reading order. The link leads to the dashboard. */
    public record Text(
            String title,
            Map<String, String> facts,
            List<Step> steps,
            @Nullable String link) {
        Text linkedTo(@Nullable String address) {
            return new Text(title, facts, steps, address);
        }

        /** The facts and the steps, as plain lines. */
        public String body() {
            return Stream.concat(
                            facts.entrySet().stream().map(fact -> fact.getKey() + ": " + fact.getValue()),
                            steps.stream().map(step -> step.advice() + "\n    " + step.command()))
                    .collect(Collectors.joining("\n"));
        }
    }

    /** What to do next. The command can be pasted into a shell. */
    public record Step(String advice, String command) {}

    /** A page that belongs to no incident. */
    static Page single(Kind kind, String key, Severity severity, Event event, Text text) {
        return new Page(kind, key, severity, severity, Labels.of(event), event.time(), event, text);
    }

    Page as(Kind other) {
        return new Page(other, key, severity, formerSeverity, labels, since, event, text);
    }

    Page at(Severity now, Severity former) {
        return new Page(kind, key, now, former, labels, since, event, text);
    }

    /** A harmless incident that opens and resolves at once. */
    public static List<Page> trial(Instant now) {
        String key = "lockwatch/trial/" + UUID.randomUUID();
        Text text = new Text(
                "A trial from 'lockwatch alerts test'",
                Map.of("To do", "Nothing. This receiver works."),
                List.of(),
                null);
        return Stream.of(Kind.OPENED, Kind.RESOLVED)
                .map(kind -> single(
                        kind,
                        key,
                        Severity.INFO,
                        Event.of(
                                UUID.randomUUID().toString(),
                                now,
                                EventType.TRIAL,
                                EventData.about(EventData.ALL_SOURCES, text.title())),
                        text))
                .toList();
    }
}
