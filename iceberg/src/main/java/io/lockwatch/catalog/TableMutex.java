package io.lockwatch.catalog;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one thread at a time commit to a table, with a time limit. Iceberg has such a mutex too, but waits for it
 * without a limit. A thread that holds this one always finds Iceberg's free.
 */
final class TableMutex {
    private static final ConcurrentMap<String, TableMutex> IN_USE = new ConcurrentHashMap<>();

    private final ReentrantLock lock = new ReentrantLock(true);

    /** The threads that hold or wait for it. It is changed only inside the map's compute, which is atomic. */
    private int users;

    private TableMutex() {}

    /** Returns false, without running the commit, if the budget ran out before the mutex was free. */
    static boolean runExclusively(String table, WaitBudget budget, Runnable commit) throws InterruptedException {
        TableMutex mutex = IN_USE.compute(table, (name, known) -> (known == null ? new TableMutex() : known).addUser());
        try {
            return mutex.runLocked(budget, commit);
        } finally {
            IN_USE.computeIfPresent(table, (name, known) -> --known.users == 0 ? null : known);
        }
    }

    private TableMutex addUser() {
        users++;
        return this;
    }

    private boolean runLocked(WaitBudget budget, Runnable commit) throws InterruptedException {
        long start = System.nanoTime();
        if (!lock.tryLock(budget.nanosLeft(), TimeUnit.NANOSECONDS)) {
            return false;
        }
        try {
            budget.spend(System.nanoTime() - start);
            commit.run();
            return true;
        } finally {
            lock.unlock();
        }
    }
}
