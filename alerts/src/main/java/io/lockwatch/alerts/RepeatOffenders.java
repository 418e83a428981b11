package io.lockwatch.alerts;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.Event;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Judged;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the zombies of each table and job, to call out once one that leaves them again and again. */
final class RepeatOffenders {
    static final int STRIKES = 3;
    private static final Duration WINDOW = Duration.ofHours(1);

    /** One zombie, by its incident's key. */
    record Strike(String key, Instant time) {}

    /**
     * The latest strikes of a table or job. It stays called out until it has been quiet for a whole window.
     *
     * @param callout the event for which a page named it
     */
    record Tally(
            List<Strike> strikes,
            boolean calledOut,
            @Nullable Event callout) {
        boolean hasLapsed(Instant now) {
            return strikes.get(strikes.size() - 1).time().isBefore(now.minus(WINDOW));
        }
    }

    private final Map<String, Tally> leastRecentFirst;

    RepeatOffenders(Map<String, Tally> tallies) {
        leastRecentFirst = new LinkedHashMap<>(tallies);
    }

    Map<String, Tally> tallies() {
        return new LinkedHashMap<>(leastRecentFirst);
    }

    /** Counts a zombie, and names the offender that it makes one, unless the zombie's job or table is known as one. */
    Optional<String> strike(String key, Event event) {
        Iterator<Tally> oldest = leastRecentFirst.values().iterator();
        while (oldest.hasNext() && oldest.next().hasLapsed(event.time())) {
            oldest.remove();
        }
        boolean known = isCalledOut(event);
        suspects(event).forEach(suspect -> add(idOf(suspect, event), new Strike(key, event.time())));
        Optional<String> offender = suspects(event)
                .filter(suspect -> !known && isCalledOut(suspect, event))
                .findFirst();
        offender.ifPresent(name -> leastRecentFirst.computeIfPresent(
                idOf(name, event), (id, tally) -> new Tally(tally.strikes(), true, event)));
        return offender;
    }

    /** The page of each offender that is still called out, from its name and the event that exposed it. */
    Stream<Page> callouts(Instant now, BiFunction<String, Event, Page> page) {
        return leastRecentFirst.entrySet().stream()
                .filter(entry -> !entry.getValue().hasLapsed(now))
                .flatMap(entry -> Stream.ofNullable(entry.getValue().callout())
                        .map(event -> page.apply(
                                entry.getKey().substring(idOf("", event).length()), event)));
    }

    boolean isCalledOut(Event event) {
        return suspects(event).anyMatch(suspect -> isCalledOut(suspect, event));
    }

    private boolean isCalledOut(String suspect, Event event) {
        Tally tally = leastRecentFirst.get(idOf(suspect, event));
        return tally != null && tally.calledOut() && !tally.hasLapsed(event.time());
    }

    private void add(String id, Strike strike) {
        Tally before = requireNonNullElse(leastRecentFirst.remove(id), new Tally(List.of(), false, null));
        List<Strike> strikes = new ArrayList<>(before.strikes());
        strikes.removeIf(old -> old.key().equals(strike.key())
                || old.time().isBefore(strike.time().minus(WINDOW)));
        strikes.add(strike);
        leastRecentFirst.put(
                id,
                new Tally(
                        List.copyOf(strikes.subList(Math.max(0, strikes.size() - STRIKES), strikes.size())),
                        before.calledOut() || strikes.size() >= STRIKES,
                        before.callout()));
    }

    private static String idOf(String suspect, Event event) {
        return event.source() + "/" + suspect;
    }

    private static Stream<String> suspects(Event event) {
        Optional<String> job = event.data().judged().map(Judged::holder).map(Holder::job);
        return Stream.concat(
                job.map(name -> "job " + name).stream(),
                Stream.ofNullable(event.subject()).map(table -> "table " + table));
    }
}
