package io.lockwatch.core.locks;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Sorted sets of ids by key. An empty set takes no memory. */
final class SortedIds<K> {
    private final Map<K, NavigableSet<Long>> sets = new HashMap<>();

    void add(K key, long id) {
        sets.computeIfAbsent(key, unused -> new TreeSet<>()).add(id);
    }

    void remove(K key, long id) {
        NavigableSet<Long> ids = sets.get(key);
        if (ids != null && ids.remove(id) && ids.isEmpty()) {
            sets.remove(key);
        }
    }

    NavigableSet<Long> get(K key) {
        return sets.getOrDefault(key, Collections.emptyNavigableSet());
    }
}
