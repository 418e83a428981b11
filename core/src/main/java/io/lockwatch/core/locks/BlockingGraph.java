package io.lockwatch.core.locks;

import io.lockwatch.events.LockState;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Who waits for whom. The metastore's own HL_BLOCKEDBY columns go stale, so this works from the rows. It stores no
 * edges: when the head of a long queue leaves, nothing has to be rewritten for those behind it.
 */
public final class BlockingGraph {
    private final SortedIds<LockQueue> standing = new SortedIds<>();
    private final SortedIds<LockQueue> waitingFor = new SortedIds<>();
    private final LongFunction<LockRequest> lockById;

    private final HiveVersion version;

    BlockingGraph(LongFunction<LockRequest> lockById, HiveVersion version) {
        this.version = version;
        this.lockById = lockById;
    }

    public HiveVersion version() {
        return version;
    }

    void add(LockRequest lock) {
        occupied(lock).forEach(queue -> standing.add(queue, lock.id()));
        awaited(lock).forEach(queue -> waitingFor.add(queue, lock.id()));
    }

    void remove(LockRequest lock) {
        occupied(lock).forEach(queue -> standing.remove(queue, lock.id()));
        awaited(lock).forEach(queue -> waitingFor.remove(queue, lock.id()));
    }

    /** The lowest id that this lock waits for. */
    public OptionalLong blockerOf(LockRequest lock) {
        if (lock.state() != LockState.WAITING) {
            return OptionalLong.empty();
        }
        long lowest = lock.id();
        LockRow table = null;
        long lowestOfTable = lowest;
        for (LockRow row : lock.rows()) {
            if (table == null || !table.asksForSameTableAs(row)) {
                table = row.onWholeTable();
                lowestOfTable = lowestAhead(table, lock.txn(), lowest);
            }
            // What blocks a partition would also block its whole table, so most partitions need no look of their own.
            if (lowestOfTable < lowest) {
                lowest = row.partition() == null ? lowestOfTable : lowestAhead(row, lock.txn(), lowest);
            }
        }
        return lowest < lock.id() ? OptionalLong.of(lowest) : OptionalLong.empty();
    }

    /** The lowest id under the limit that makes this row wait, or else the limit. */
    private long lowestAhead(LockRow row, long txn, long limit) {
        long lowest = limit;
        for (LockQueue queue : LockQueue.blocking(row, version)) {
            for (long id : standing.get(queue).headSet(lowest)) {
                if (txn == 0 || txn != txnOf(id)) {
                    lowest = id;
                    break;
                }
            }
        }
        return lowest;
    }

    /** The first lock that a commit to that table would wait for, if it asked now. */
    public OptionalLong blockerOfCommit(String db, String table) {
        return blockerOf(new LockRequest(List.of(new LockRow(
                Long.MAX_VALUE, 1, 0, db, table, null, LockRow.WAITING, "e", 0, null, "", "", null, null))));
    }

    /** The locks whose blocker is this one, in order. */
    public List<Long> waitersOf(LockRequest lock) {
        Set<Long> candidates = new TreeSet<>();
        queuesLedBy(lock)
                .forEach(queue -> candidates.addAll(waitingFor.get(queue).tailSet(lock.id(), false)));
        return candidates.stream().filter(id -> waitsFor(id, lock)).toList();
    }

    public boolean hasWaiter(LockRequest lock) {
        // Every heartbeat asks this, and most of the time nobody waits.
        return !waitingFor.isEmpty()
                && queuesLedBy(lock)
                        .anyMatch(queue -> waitingFor.get(queue).tailSet(lock.id(), false).stream()
                                .anyMatch(id -> waitsFor(id, lock)));
    }

    /**
     * The locks that may have gained or lost a waiter, or got their turn, because this one came or went. Only the next waiter in each queue
     * is asked; a holder that this misses is looked at again with its next heartbeat.
     */
    Set<Long> blockersAround(LockRequest lock) {
        Set<Long> blockers = new HashSet<>();
        blockerOf(lock).ifPresent(blockers::add);
        for (LockQueue queue : occupied(lock)) {
            Long next = waitingFor.get(queue).higher(lock.id());
            if (next != null) {
                blockers.add(blockerOf(lockById.apply(next)).orElse(next));
            }
        }
        return blockers;
    }

    private boolean waitsFor(long waiter, LockRequest lock) {
        return blockerOf(lockById.apply(waiter)).equals(OptionalLong.of(lock.id()));
    }

    /** A lock is somebody's lowest blocker only at the head of a queue, or behind that somebody's own transaction. */
    private Stream<LockQueue> queuesLedBy(LockRequest lock) {
        return occupied(lock).stream().filter(queue -> {
            NavigableSet<Long> ids = standing.get(queue);
            long headTxn = txnOf(ids.first());
            return ids.headSet(lock.id()).stream().allMatch(id -> headTxn != 0 && txnOf(id) == headTxn);
        });
    }

    private long txnOf(long id) {
        return lockById.apply(id).txn();
    }

    private Set<LockQueue> occupied(LockRequest lock) {
        return queues(lock, LockQueue::occupiedBy);
    }

    private Set<LockQueue> awaited(LockRequest lock) {
        return lock.state() == LockState.WAITING ? queues(lock, LockQueue::blocking) : Set.of();
    }

    private Set<LockQueue> queues(LockRequest lock, BiFunction<LockRow, HiveVersion, List<LockQueue>> of) {
        Set<LockQueue> queues = new HashSet<>();
        lock.rows().forEach(row -> queues.addAll(of.apply(row, version)));
        return queues;
    }
}
