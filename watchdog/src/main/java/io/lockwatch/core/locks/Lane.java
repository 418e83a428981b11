package io.lockwatch.core.locks;

import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The locks of one type at, or anywhere below, one database, table or partition. A request has to look at the head of
 * a few lanes only, however many locks there are. The rules are those of Hive 4's CheckLockFunction.
 */
record Lane(List<String> path, boolean below, LockType type) {

    /** The lanes in which a lock on this target stands. */
    static List<Lane> occupiedBy(Target target) {
        List<String> path = pathOf(target);
        List<Lane> lanes = new ArrayList<>(path.size());
        for (int depth = 1; depth <= path.size(); depth++) {
            lanes.add(new Lane(path.subList(0, depth), depth < path.size(), target.type()));
        }
        return lanes;
    }

    /** The lanes whose earlier locks make a request for this target wait. */
    static List<Lane> blocking(Target target) {
        List<String> path = pathOf(target);
        List<Lane> lanes = new ArrayList<>();
        for (LockType held : LockType.values()) {
            if (!conflict(target.type(), held)) {
                continue;
            }
            for (int depth = 1; depth <= path.size(); depth++) {
                if (depth > 1 || path.size() == 1 || !ignoreEachOther(held, target.type())) {
                    lanes.add(new Lane(path.subList(0, depth), false, held));
                }
            }
            if (path.size() > 1 || !ignoreEachOther(target.type(), held)) {
                lanes.add(new Lane(path, true, held));
            }
        }
        return lanes;
    }

    private static boolean conflict(LockType requested, LockType held) {
        return switch (held) {
            case EXCLUSIVE, UNKNOWN -> true;
            case EXCLUSIVE_WRITE -> requested != LockType.SHARED_READ;
            case SHARED_WRITE -> requested != LockType.SHARED_READ && requested != LockType.SHARED_WRITE;
            case SHARED_READ -> requested == LockType.EXCLUSIVE || requested == LockType.UNKNOWN;
        };
    }

    private static boolean ignoreEachOther(LockType onDatabase, LockType inside) {
        return onDatabase == LockType.SHARED_READ && inside == LockType.EXCLUSIVE;
    }

    /** In lower case: the metastore compares names in SQL, and its MySQL tables ignore case. */
    private static List<String> pathOf(Target target) {
        return Stream.of(target.db(), target.table(), target.partition())
                .takeWhile(Objects::nonNull)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }
}
