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

/** Counts the zombies of each table and job. One that leaves three within an hour is called out: it gets one page. */
final class RepeatOffenders {
    static final int STRIKES = 3;
    private static final Duration WINDOW = Duration.ofHours(1);

    /** One zombie, by its incident's key. */
    record Strike(String key, Instant time) {}

    /**
     * The latest zombies of a table or job. Once called out, it stays so until it has had none for an hour.
     *
     * @param callout the event that caused its page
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

    /** Counts a zombie. Returns its job or table if that has just become an offender, and neither was one before. */
    Optional<String> strike(String key, Event event) {
        Iterator<Tally> oldest = leastRecentFirst.values().iterator();
        while (oldest.hasNext() && oldest.next().hasLapsed(event.time())) {
            oldest.remove();
        }
        boolean known = isCalledOut(event);
        jobAndTableOf(event).forEach(jobOrTable -> add(idOf(jobOrTable, event), new Strike(key, event.time())));
        Optional<String> offender = jobAndTableOf(event)
                .filter(jobOrTable -> !known && isCalledOut(jobOrTable, event))
                .findFirst();
        offender.ifPresent(name -> leastRecentFirst.computeIfPresent(
                idOf(name, event), (id, tally) -> new Tally(tally.strikes(), true, event)));
        return offender;
    }

    /** The page of each offender that is still called out, made from its name and the event that caused its page. */
    Stream<Page> callouts(Instant now, BiFunction<String, Event, Page> page) {
        return leastRecentFirst.entrySet().stream()
                .filter(entry -> !entry.getValue().hasLapsed(now))
                .flatMap(entry -> Stream.ofNullable(entry.getValue().callout())
                        .map(event -> page.apply(
                                entry.getKey().substring(idOf("", event).length()), event)));
    }

    boolean isCalledOut(Event event) {
        return jobAndTableOf(event).anyMatch(jobOrTable -> isCalledOut(jobOrTable, event));
    }

    private boolean isCalledOut(String jobOrTable, Event event) {
        Tally tally = leastRecentFirst.get(idOf(jobOrTable, event));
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

    private static String idOf(String jobOrTable, Event event) {
        return event.source() + "/" + jobOrTable;
    }

    private static Stream<String> jobAndTableOf(Event event) {
        Optional<String> job = event.data().judged().map(Judged::holder).map(Holder::job);
        return Stream.concat(
                job.map(name -> "job " + name).stream(),
                Stream.ofNullable(event.subject()).map(table -> "table " + table));
    }
}
