package io.lockwatch.alerts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The lost commits that no person has acknowledged yet. Both maps are by incident key, oldest first.
 *
 * @param acknowledged the latest acknowledgements, since another replica's report of a loss can arrive after its end
 */
public record Losses(Map<String, Event> open, Map<String, Event> acknowledged) {
    public static final Losses NONE = new Losses(Map.of(), Map.of());

    /** For each map. */
    public static final int LIMIT = 1_000;

    public static boolean concern(Event event) {
        return event.is(EventType.COMMIT_LOST) || event.is(EventType.COMMIT_ACKNOWLEDGED);
    }

    /** With those events taken in. They may repeat, and come in any order. */
    public Losses after(List<Event> events) {
        if (events.stream().noneMatch(Losses::concern)) {
            return this;
        }
        Map<String, Event> stillOpen = new LinkedHashMap<>(open);
        Map<String, Event> ended = new LinkedHashMap<>(acknowledged);
        for (Event event : events.stream().filter(Losses::concern).toList()) {
            String key = IncidentKeys.of(event);
            if (event.is(EventType.COMMIT_LOST)) {
                Event end = ended.get(key);
                if (end == null || !ends(end, event)) {
                    stillOpen.putIfAbsent(key, event);
                }
            } else {
                ended.merge(key, event, (one, other) -> one.time().isAfter(other.time()) ? one : other);
                stillOpen.computeIfPresent(key, (same, loss) -> ends(event, loss) ? null : loss);
            }
            if (stillOpen.size() > LIMIT) {
                stillOpen.remove(leastMissed(stillOpen));
            }
            if (ended.size() > LIMIT) {
                ended.remove(ended.keySet().iterator().next());
            }
        }
        return new Losses(stillOpen, ended);
    }

    /** The same two files can be swapped again later, which is a new loss. Replicas' clocks may differ. */
    private static boolean ends(Event acknowledgement, Event loss) {
        return !loss.time().isAfter(acknowledgement.time())
                || loss.time().equals(acknowledgement.data().openedAt());
    }

    /** The oldest loss of the table that has the most, so that a flood on one table silences no other. */
    private static String leastMissed(Map<String, Event> open) {
        Map<String, Long> counts = open.values().stream().collect(groupingBy(Losses::tableOf, counting()));
        long most = Collections.max(counts.values());
        return open.entrySet().stream()
                .filter(loss -> counts.getOrDefault(tableOf(loss.getValue()), 0L) == most)
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    private static String tableOf(Event loss) {
        return loss.source() + "/" + loss.subject();
    }
}
