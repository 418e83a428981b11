package io.lockwatch.core.locks;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.LockType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The locks of one type at, or anywhere below, one database, table or partition. A request has to look only at the head
 * of a few queues, however many locks there are. The rules are those of the metastore's own lock check.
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

    /** The queues in which this row stands. */
    static List<LockQueue> occupiedBy(LockRow row, HiveVersion version) {
        List<String> path = pathOf(row);
        boolean yields = version == HiveVersion.V2_3 && row.state().equals(LockRow.WAITING);
        List<LockQueue> queues = new ArrayList<>(path.size());
        for (int depth = 1; depth <= path.size(); depth++) {
            queues.add(new LockQueue(
                    catalogOf(row), List.copyOf(path.subList(0, depth)), depth < path.size(), row.lockType(), yields));
        }
        return queues;
    }

    /** The queues whose earlier locks make this row wait. */
    static List<LockQueue> blocking(LockRow row, HiveVersion version) {
        List<LockQueue> queues = new ArrayList<>();
        for (LockType held : WEAKEST_FIRST) {
            if (conflict(row.lockType(), held, version)) {
                addOverlapping(row, held, false, queues);
                if (version == HiveVersion.V2_3
                        && WEAKEST_FIRST.indexOf(held) <= WEAKEST_FIRST.indexOf(row.lockType())) {
                    addOverlapping(row, held, true, queues);
                }
            }
        }
        return queues;
    }

    private static void addOverlapping(LockRow row, LockType held, boolean yields, List<LockQueue> queues) {
        List<String> path = pathOf(row);
        for (int depth = 1; depth <= path.size(); depth++) {
            if (depth > 1 || path.size() == 1 || !ignoreEachOther(held, row.lockType())) {
                queues.add(new LockQueue(catalogOf(row), path.subList(0, depth), false, held, yields));
            }
        }
        // Nothing is below a partition.
        if (path.size() == 2 || (path.size() == 1 && !ignoreEachOther(row.lockType(), held))) {
            queues.add(new LockQueue(catalogOf(row), path, true, held, yields));
        }
    }

    private static boolean conflict(LockType requested, LockType held, HiveVersion version) {
        return switch (held) {
            case EXCLUSIVE, UNKNOWN -> true;
            case EXCLUSIVE_WRITE -> requested != LockType.SHARED_READ;
            case SHARED_WRITE ->
                requested != LockType.SHARED_READ && (requested != LockType.SHARED_WRITE || version != HiveVersion.V4);
            case SHARED_READ -> requested == LockType.EXCLUSIVE || requested == LockType.UNKNOWN;
        };
    }

    private static boolean ignoreEachOther(LockType onDatabase, LockType inside) {
        return onDatabase == LockType.SHARED_READ && inside == LockType.EXCLUSIVE;
    }

    private static String catalogOf(LockRow row) {
        return requireNonNullElse(row.catalog(), "hive").toLowerCase(Locale.ROOT);
    }

    /** In lower case: the metastore lets its database compare names, and that may ignore case. */
    private static List<String> pathOf(LockRow row) {
        return Stream.of(row.db(), row.table(), row.partition())
                .takeWhile(Objects::nonNull)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }
}
