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
 * The lost commits that nobody has acknowledged yet. Both maps are by incident key, oldest first.
 *
 * @param acknowledged the latest acknowledgements. They are kept because another replica's report of a loss can arrive
 *     after its acknowledgement, and must not open it again.
 */
public record Losses(Map<String, Event> open, Map<String, Event> acknowledged) {
    public static final Losses NONE = new Losses(Map.of(), Map.of());

    /** The most entries in each map. */
    public static final int LIMIT = 1_000;

    /** Whether the event is a lost commit or its acknowledgement. */
    public static boolean concern(Event event) {
        return event.is(EventType.COMMIT_LOST) || event.is(EventType.COMMIT_ACKNOWLEDGED);
    }

    /** The losses after those events, which may repeat and come in any order. */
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
                if (end == null || !acknowledges(end, event)) {
                    stillOpen.putIfAbsent(key, event);
                }
            } else {
                ended.merge(key, event, (one, other) -> one.time().isAfter(other.time()) ? one : other);
                stillOpen.computeIfPresent(key, (same, loss) -> acknowledges(event, loss) ? null : loss);
            }
            if (stillOpen.size() > LIMIT) {
                stillOpen.remove(keyToEvict(stillOpen));
            }
            if (ended.size() > LIMIT) {
                ended.remove(ended.keySet().iterator().next());
            }
        }
        return new Losses(stillOpen, ended);
    }

    /**
     * An acknowledgement covers only earlier losses, since the same two files can be swapped again. Replicas' clocks
     * may differ, so it also covers the loss whose time it names.
     */
    private static boolean acknowledges(Event acknowledgement, Event loss) {
        return !loss.time().isAfter(acknowledgement.time())
                || loss.time().equals(acknowledgement.data().openedAt());
    }

    /** Picks the oldest loss of the table that has the most, so that a flood on one table pushes out no other's. */
    private static String keyToEvict(Map<String, Event> open) {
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
