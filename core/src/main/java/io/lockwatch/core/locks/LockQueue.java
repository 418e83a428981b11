package io.lockwatch.core.locks;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.LockType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The locks of one type at, or anywhere below, one database, table or partition. A request has to look at the head of
 * a few lanes only, however many locks there are. The rules are those of the metastore's own lock check.
 *
 * @param yields these locks let a later request of a weaker type pass, as waiters do in Hive 2.3
 */
record LockQueue(String catalog, List<String> path, boolean below, LockType type, boolean yields) {
    private static final List<LockType> WEAKEST_FIRST = List.of(
            LockType.SHARED_READ,
            LockType.SHARED_WRITE,
            LockType.EXCLUSIVE_WRITE,
            LockType.EXCLUSIVE,
            LockType.UNKNOWN);

    /** The lanes in which this row stands. */
    static List<LockQueue> occupiedBy(LockRow row, HiveVersion line) {
        List<String> path = pathOf(row);
        boolean yields = line == HiveVersion.V2_3 && row.state().equals(LockRow.WAITING);
        List<LockQueue> lanes = new ArrayList<>(path.size());
        for (int depth = 1; depth <= path.size(); depth++) {
            lanes.add(new LockQueue(
                    catalogOf(row), List.copyOf(path.subList(0, depth)), depth < path.size(), row.lockType(), yields));
        }
        return lanes;
    }

    /** The lanes whose earlier locks make this row wait. */
    static List<LockQueue> blocking(LockRow row, HiveVersion line) {
        List<LockQueue> lanes = new ArrayList<>();
        for (LockType held : WEAKEST_FIRST) {
            if (conflict(row.lockType(), held, line)) {
                addOverlapping(row, held, false, lanes);
                if (line == HiveVersion.V2_3 && WEAKEST_FIRST.indexOf(held) <= WEAKEST_FIRST.indexOf(row.lockType())) {
                    addOverlapping(row, held, true, lanes);
                }
            }
        }
        return lanes;
    }

    private static void addOverlapping(LockRow row, LockType held, boolean yields, List<LockQueue> lanes) {
        List<String> path = pathOf(row);
        for (int depth = 1; depth <= path.size(); depth++) {
            if (depth > 1 || path.size() == 1 || !ignoreEachOther(held, row.lockType())) {
                lanes.add(new LockQueue(catalogOf(row), path.subList(0, depth), false, held, yields));
            }
        }
        if (path.size() > 1 || !ignoreEachOther(row.lockType(), held)) {
            lanes.add(new LockQueue(catalogOf(row), path, true, held, yields));
        }
    }

    private static boolean conflict(LockType requested, LockType held, HiveVersion line) {
        return switch (held) {
            case EXCLUSIVE, UNKNOWN -> true;
            case EXCLUSIVE_WRITE -> requested != LockType.SHARED_READ;
            case SHARED_WRITE ->
                requested != LockType.SHARED_READ && (requested != LockType.SHARED_WRITE || line != HiveVersion.V4);
            case SHARED_READ -> requested == LockType.EXCLUSIVE || requested == LockType.UNKNOWN;
        };
    }

    private static boolean ignoreEachOther(LockType onDatabase, LockType inside) {
        return onDatabase == LockType.SHARED_READ && inside == LockType.EXCLUSIVE;
    }

    private static String catalogOf(LockRow row) {
        return requireNonNullElse(row.catalog(), "hive").toLowerCase(Locale.ROOT);
    }

    /** In lower case: the metastore compares names in SQL, and its MySQL tables ignore case. */
    private static List<String> pathOf(LockRow row) {
        return Stream.of(row.db(), row.table(), row.partition())
                .takeWhile(Objects::nonNull)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }
}
