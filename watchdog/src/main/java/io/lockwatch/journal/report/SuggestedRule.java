package io.lockwatch.journal.report;

import io.lockwatch.core.release.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An entry for a metastore's {@code tables} that the withheld releases support. */
public record SuggestedRule(String source, String match, Mode mode, String why) {
    /** A name from a lock row must not become a wildcard, or anything else in YAML. */
    private static final Pattern PLAIN_TABLE = Pattern.compile("[\\w$-]+\\.[\\w$-]+");

    /**
     * Enforces each database that had a release which would have been right, but first observes each table where one would have
     * been wrong. A database without a withheld release gets no rule: nothing is known of it.
     */
    static List<SuggestedRule> supportedBy(List<Episode> withheld) {
        List<SuggestedRule> rules = new ArrayList<>();
        withheld.stream()
                .collect(Collectors.groupingBy(Episode::source, TreeMap::new, Collectors.toList()))
                .forEach((source, episodes) -> {
                    Map<String, Long> wrong = counts(
                            episodes.stream().filter(Episode::wouldHaveHarmed),
                            table -> PLAIN_TABLE.matcher(table).matches() ? table : allOfItsDatabase(table));
                    wrong.forEach((match, count) -> rules.add(
                            new SuggestedRule(source, match, Mode.OBSERVE, count + " of its holders showed life")));
                    counts(
                                    episodes.stream().filter(episode -> !episode.wouldHaveHarmed()),
                                    SuggestedRule::allOfItsDatabase)
                            .forEach((match, count) -> {
                                if (!wrong.containsKey(match)) {
                                    rules.add(new SuggestedRule(
                                            source,
                                            match,
                                            Mode.ENFORCE,
                                            count + (count == 1 ? " release" : " releases")
                                                    + " would have done no harm"));
                                }
                            });
                });
        return rules;
    }

    private static Map<String, Long> counts(Stream<Episode> episodes, UnaryOperator<String> matchOf) {
        return episodes.flatMap(
                        episode -> episode.tables().stream().map(matchOf).distinct())
                .filter(match ->
                        PLAIN_TABLE.matcher(match.replaceFirst("\\*$", "t")).matches())
                .collect(Collectors.groupingBy(match -> match, TreeMap::new, Collectors.counting()));
    }

    private static String allOfItsDatabase(String table) {
        return table.split("\\.", 2)[0] + ".*";
    }
}
