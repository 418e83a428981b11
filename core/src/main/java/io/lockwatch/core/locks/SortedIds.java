package io.lockwatch.core.locks;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Sorted sets of ids by key. Most keys have one id, and that is stored without a set around it to save memory. */
final class SortedIds<K> {
    private final Map<K, Long> singles = new HashMap<>();
    private final Map<K, NavigableSet<Long>> sets = new HashMap<>();

    void add(K key, long id) {
        NavigableSet<Long> ids = sets.get(key);
        if (ids != null) {
            ids.add(id);
            return;
        }
        Long other = singles.putIfAbsent(key, id);
        if (other != null) {
            singles.remove(key);
            sets.put(key, new TreeSet<>(List.of(other, id)));
        }
    }

    void remove(K key, long id) {
        singles.remove(key, id);
        NavigableSet<Long> ids = sets.get(key);
        if (ids != null && ids.remove(id) && ids.isEmpty()) {
            sets.remove(key);
        }
    }

    NavigableSet<Long> get(K key) {
        Long single = singles.get(key);
        return single == null
                ? sets.getOrDefault(key, Collections.emptyNavigableSet())
                : new TreeSet<>(List.of(single));
    }

    boolean isEmpty() {
        return singles.isEmpty() && sets.isEmpty();
    }
}
