package io.lockwatch.alerts;

import static io.lockwatch.alerts.Facts.fact;
import static io.lockwatch.alerts.Facts.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the page of a {@link Burst}. */
record BurstText(ShellCommands commands) {
    private static final int TABLES_IN_BURST = 15;

    /** For the pages that were folded into one. Without members, it says that a burst's incidents are over. */
    Page.Text of(Page first, List<Page> members) {
        String source = first.labels().source();
        List<Map.Entry<String, String>> facts = new ArrayList<>(List.of(
                fact("Owner", first.labels().owner()),
                fact(
                        "Cause",
                        first.event().data().judged().map(ZombieText::cause).orElse(null))));
        if (members.isEmpty()) {
            return text("Resolved: a burst of zombies on " + source, facts, List.of());
        }
        String more = members.size() + " more "
                + switch (first.kind()) {
                    case OPENED -> "stuck";
                    case UPDATED, REFRESHED -> "changed";
                    case RESOLVED -> "resolved";
                    case NOTICE -> "released";
                    case REPEAT_OFFENDER -> "from repeat offenders";
                };
        List<String> tables = members.stream()
                .flatMap(page -> page.labels().tables().stream())
                .distinct()
                .toList();
        Page.Text example = members.get(members.size() - 1).text();
        facts.add(fact(
                "Tables",
                tables.stream().limit(TABLES_IN_BURST).collect(Collectors.joining(", "))
                        + (tables.size() > TABLES_IN_BURST
                                ? ", and " + (tables.size() - TABLES_IN_BURST) + " more"
                                : "")));
        facts.add(fact("For example", example.title() + ". " + example.facts().getOrDefault("lockwatch", "")));
        return text(
                "A burst of zombies on " + source + ": " + more,
                facts,
                first.kind() == Page.Kind.OPENED
                        ? List.of(new Page.Step("List them all:", commands.scan()))
                        : List.of());
    }
}
