package io.lockwatch.core.pods;

import io.lockwatch.core.pods.Run.Unproven;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The runs of deleted pods, by host name. A host is forgotten as a whole, so that no exit outlives a doubt that spoke
 * against it.
 */
final class DepartedPods {
    private static final long KEPT_FOR = Duration.ofHours(24).toMillis();
    private static final int HOST_LIMIT = 50_000;
    private static final int RUN_LIMIT = 64;

    private record Remains(List<Run> runs, long lastDeparture) {}

    private final Map<String, Remains> oldestFirst = new LinkedHashMap<>();
    private final Predicate<String> isInUse;

    /** A host name that a present pod still uses is never forgotten. */
    DepartedPods(Predicate<String> isInUse) {
        this.isInUse = isInUse;
    }

    void add(String host, Stream<Run> runs, long now) {
        List<Run> all = Stream.concat(runsOn(host).stream(), runs).toList();
        oldestFirst.remove(host);
        oldestFirst.put(host, new Remains(all.size() > RUN_LIMIT ? thinned(all) : all, now));

        for (int left = oldestFirst.size(); left > 0; left--) {
            Map.Entry<String, Remains> oldest =
                    oldestFirst.entrySet().iterator().next();
            if (now - oldest.getValue().lastDeparture() <= KEPT_FOR && oldestFirst.size() <= HOST_LIMIT) {
                return;
            }
            oldestFirst.remove(oldest.getKey());
            if (isInUse.test(oldest.getKey())) {
                oldestFirst.put(oldest.getKey(), new Remains(oldest.getValue().runs(), now));
            }
        }
    }

    List<Run> runsOn(String host) {
        Remains remains = oldestFirst.get(host);
        return remains == null ? List.of() : remains.runs();
    }

    /** Keeps the newer half. The doubts of the older half become one that spans them all. */
    private static List<Run> thinned(List<Run> runs) {
        int cut = runs.size() - RUN_LIMIT / 2;
        Optional<Unproven> span = runs.subList(0, cut).stream()
                .filter(Unproven.class::isInstance)
                .map(Unproven.class::cast)
                .reduce((a, b) -> Unproven.of(
                        a.startedAt() <= b.startedAt() ? a : b, Math.max(a.endedBy(), b.endedBy()), a.doubt()));
        return Stream.<Run>concat(span.stream(), runs.subList(cut, runs.size()).stream())
                .toList();
    }
}
