package io.lockwatch.core.board;

import io.lockwatch.core.locks.HostNames;
import io.lockwatch.core.locks.Subject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Finds the subjects that news about a host may concern. Other threads than the watcher's may only take a snapshot. */
final class HostIndex {
    private final Map<Subject, String> hosts = new HashMap<>();
    private final Map<String, Set<Subject>> subjects = new ConcurrentHashMap<>();

    void put(Subject subject, String host) {
        String key = HostNames.firstLabel(host);
        if (!key.equals(hosts.get(subject))) {
            remove(subject);
            hosts.put(subject, key);
            subjects.computeIfAbsent(key, unused -> new HashSet<>()).add(subject);
        }
    }

    void remove(Subject subject) {
        String key = hosts.remove(subject);
        Set<Subject> neighbours = key == null ? null : subjects.get(key);
        if (neighbours != null && neighbours.remove(subject) && neighbours.isEmpty()) {
            subjects.remove(key);
        }
    }

    boolean contains(Subject subject) {
        return hosts.containsKey(subject);
    }

    Set<Subject> on(String hostKey) {
        return subjects.getOrDefault(HostNames.firstLabel(hostKey), Set.of());
    }

    /** Tells, as of now, whether a host has any. */
    Predicate<String> snapshot() {
        Set<String> keys = new HashSet<>(subjects.keySet());
        return host -> keys.contains(HostNames.firstLabel(host));
    }
}
