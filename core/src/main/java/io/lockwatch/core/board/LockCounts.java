package io.lockwatch.core.board;

import io.lockwatch.events.Verdict;
import java.time.Duration;
import java.util.Map;

/**
 * One metastore in numbers. The metastore's own standby locks count as neither waiters nor blockers.
 *
 * @param oldestBlocker how long the oldest lock with a waiter has been there
 */
public record LockCounts(
        Map<Verdict, Integer> locks, Map<Verdict, Integer> zombies, int waiters, Duration oldestBlocker) {
    public int lockCount() {
        return locks.values().stream().mapToInt(Integer::intValue).sum();
    }

    public int zombieCount() {
        return zombies.values().stream().mapToInt(Integer::intValue).sum();
    }
}
