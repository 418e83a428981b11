package io.lockwatch.lab.commits;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What racing writers were told, and what the table has afterwards. Commits are known by their labels. */
public record Race(int tried, Set<String> acknowledged, List<String> present) {
    public Set<String> lost() {
        return acknowledged.stream().filter(label -> !present.contains(label)).collect(Collectors.toSet());
    }

    public int duplicated() {
        return present.size() - Set.copyOf(present).size();
    }

    public int failed() {
        return tried - acknowledged.size();
    }
}
