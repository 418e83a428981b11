package io.lockwatch.journal.report;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Adds up for how long zombies blocked tables within a stretch of time. */
record BlockedTime(Instant since, Instant until) {
    private record Group(String source, String name) {}

    /** Groups by what the function makes of an episode and one of its tables. The longest comes first. */
    List<Report.Share> shares(List<Episode> episodes, BiFunction<Episode, String, String> nameOf) {
        Map<Group, Map<String, List<Episode>>> groups = new HashMap<>();
        for (Episode episode : episodes) {
            for (String table : episode.blocked() ? episode.tables() : List.<String>of()) {
                groups.computeIfAbsent(
                                new Group(episode.source(), nameOf.apply(episode, table)), unused -> new HashMap<>())
                        .computeIfAbsent(table, unused -> new ArrayList<>())
                        .add(episode);
            }
        }
        return groups.entrySet().stream()
                .map(group -> shareOf(group.getKey(), group.getValue().values()))
                .sorted(Comparator.comparing(Report.Share::blockedSeconds)
                        .reversed()
                        .thenComparing(Report.Share::name))
                .toList();
    }

    private Report.Share shareOf(Group group, Collection<List<Episode>> byTable) {
        List<Episode> distinct =
                byTable.stream().flatMap(List::stream).distinct().toList();
        return new Report.Share(
                group.source(),
                group.name(),
                distinct.size(),
                (int) distinct.stream().filter(Episode::waitedFor).count(),
                byTable.stream()
                        .map(this::union)
                        .reduce(Duration.ZERO, Duration::plus)
                        .toSeconds());
    }

    private Duration union(List<Episode> ofOneTable) {
        Duration total = Duration.ZERO;
        Instant countedUpTo = since;
        for (Episode episode :
                ofOneTable.stream().sorted(Comparator.comparing(Episode::from)).toList()) {
            Instant from = episode.from().isAfter(countedUpTo) ? episode.from() : countedUpTo;
            Instant to = requireNonNullElse(episode.to(), until);
            if (to.isAfter(from)) {
                total = total.plus(Duration.between(from, to));
                countedUpTo = to;
            }
        }
        return total;
    }
}
