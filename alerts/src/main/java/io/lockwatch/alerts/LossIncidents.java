package io.lockwatch.alerts;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One receiver's incidents about lost commits. Only a person knows when the data is back, so only a person ends one. */
final class LossIncidents {
    private final PageText wording;
    private final Predicate<Page> routedHere;
    private final Set<String> heard;
    private final Map<String, Page> firing = new LinkedHashMap<>();

    LossIncidents(Set<String> heard, PageText wording, Predicate<Page> routedHere) {
        this.heard = new HashSet<>(heard);
        this.wording = wording;
        this.routedHere = routedHere;
    }

    /** The keys of those that the receiver has been told of. */
    Set<String> heard() {
        return Set.copyOf(heard);
    }

    Stream<Page> firing() {
        return firing.values().stream();
    }

    /** Takes a loss or an acknowledgement from this replica's journal. */
    Optional<Page> on(Event event) {
        String key = IncidentKeys.of(event);
        if (event.is(EventType.COMMIT_ACKNOWLEDGED)) {
            firing.remove(key);
            return Optional.of(resolved(event)).filter(page -> heard.remove(key) || routedHere.test(page));
        }
        Optional<Page> page = Optional.of(opened(event)).filter(routedHere);
        // A long backlog is paged in full, but not remembered in full.
        if (page.isPresent() && heard.size() < 2 * Losses.LIMIT) {
            heard.add(key);
        }
        return page;
    }

    /** Takes over what all replicas know, and returns the ends of those that were acknowledged on another. */
    List<Page> adopt(Losses all) {
        List<Page> ended = heard.stream()
                .filter(key -> !all.open().containsKey(key))
                .map(all.acknowledged()::get)
                .filter(Objects::nonNull)
                .map(this::resolved)
                .toList();
        firing.clear();
        all.open().values().stream()
                .map(this::opened)
                .filter(page -> heard.contains(page.key()) || routedHere.test(page))
                .forEach(page -> firing.put(page.key(), page));
        heard.clear();
        heard.addAll(firing.keySet());
        return ended;
    }

    private Page opened(Event loss) {
        return Page.single(Page.Kind.OPENED, IncidentKeys.of(loss), Severity.CRITICAL, loss, wording.overwrite(loss));
    }

    private Page resolved(Event acknowledgement) {
        Instant since = requireNonNullElse(acknowledgement.data().openedAt(), acknowledgement.time());
        return new Page(
                Page.Kind.RESOLVED,
                IncidentKeys.of(acknowledgement),
                Severity.CRITICAL,
                Severity.CRITICAL,
                Labels.of(acknowledgement),
                since,
                acknowledgement,
                wording.acknowledged(acknowledgement));
    }
}
