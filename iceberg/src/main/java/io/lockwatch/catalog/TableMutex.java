package io.lockwatch.catalog;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one thread at a time commit to a table. Iceberg does the same before it asks the metastore, but with no time
 * limit; behind this, its own lock is always free.
 */
final class TableMutex {
    private static final ConcurrentMap<String, TableMutex> IN_USE = new ConcurrentHashMap<>();

    private final ReentrantLock turn = new ReentrantLock(true);

    /** Changed only inside the map's compute. */
    private int users;

    private TableMutex() {}

    /** Returns false, without running the commit, if its turn did not come in time. */
    static boolean pass(String table, WaitBudget patience, Runnable commit) throws InterruptedException {
        TableMutex turnstile =
                IN_USE.compute(table, (name, known) -> (known == null ? new TableMutex() : known).joined());
        try {
            return turnstile.runInTurn(patience, commit);
        } finally {
            IN_USE.computeIfPresent(table, (name, known) -> --known.users == 0 ? null : known);
        }
    }

    private TableMutex joined() {
        users++;
        return this;
    }

    private boolean runInTurn(WaitBudget patience, Runnable commit) throws InterruptedException {
        long start = System.nanoTime();
        if (!turn.tryLock(patience.nanosLeft(), TimeUnit.NANOSECONDS)) {
            return false;
        }
        try {
            patience.spend(System.nanoTime() - start);
            commit.run();
            return true;
        } finally {
            turn.unlock();
        }
    }
}
