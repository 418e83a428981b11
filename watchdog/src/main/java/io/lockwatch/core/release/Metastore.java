package io.lockwatch.core.release;

import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;

/** One metastore's database. Every call has a deadline. */
public interface Metastore {
    Snapshot readAll() throws MetastoreException;

    /** Reads a transaction with its locks, or a lock with the transaction that it names. */
    Snapshot read(Subject subject) throws MetastoreException;

    /** Looks at the tables that a held lock covers. A store that cannot see them knows of no fence and no commit. */
    default TableCheck checkTables(LockRequest lock) throws MetastoreException {
        return TableCheck.PLAIN;
    }

    /**
     * Deletes all rows of a lock outside a transaction, or none, in one atomic step.
     *
     * @return false if the lock is gone, or its rows, state or heartbeat are no longer those that were judged
     */
    boolean deleteIfUnchanged(LockRequest judged) throws MetastoreException;
}
