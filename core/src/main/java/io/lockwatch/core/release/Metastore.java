package io.lockwatch.core.release;

import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.KeyLock;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Event;

/** Where one source's locks are kept: a metastore, through its database or its thrift address, or Redis. Every call has a deadline. */
public interface Metastore {
    /** Of lock rows, and of open transactions. More would not fit the default heap. */
    int ROW_LIMIT = 250_000;

    static void requireWithinLimit(int rows) throws SourceException {
        if (rows > ROW_LIMIT) {
            throw new SourceException(
                    SourceException.Kind.MISCONFIGURED,
                    "The metastore has more than " + ROW_LIMIT
                            + " lock rows or open transactions, which is lockwatch's limit. Run its housekeeper once to thin them out.");
        }
    }

    Snapshot readAll() throws SourceException;

    /** Whether {@link #readRange} costs less than reading everything. */
    default boolean readsRanges() {
        return false;
    }

    /** Reads at least the locks whose ids are in that range, and all open transactions. */
    default Snapshot readRange(IdRange range) throws SourceException {
        return readAll();
    }

    /** Reads a transaction with its locks, or a lock with the transaction that it names. */
    Snapshot read(Subject subject) throws SourceException;

    /** Takes the journal's earlier events in order, if a lock's age cannot be read from the store itself. */
    default void recall(Event event) {}

    /** Looks at the tables that a held lock covers. */
    default TableCheck checkTables(LockRequest lock) throws SourceException {
        return TableCheck.UNSEEN;
    }

    /**
     * Aborts a transaction, right after the metastore itself has shown it again as it was judged.
     *
     * @return false if it is no longer open, or has sent a heartbeat
     */
    default boolean abortIfUnchanged(TxnRow judged) throws SourceException {
        throw new SourceException(
                SourceException.Kind.MISCONFIGURED, "A transaction is aborted through the metastore. Set thrift.");
    }

    /**
     * Deletes all rows of a lock outside a transaction, or none. In a database that is one atomic step; over
     * thrift it is a read and then a delete.
     *
     * @return false if the lock is gone, or its rows, state or heartbeat are no longer those that were judged
     */
    default boolean deleteIfUnchanged(LockRequest judged) throws SourceException {
        return false;
    }

    /** The same for a Redisson lock, whose waiters it also wakes. A store without such locks has none to delete. */
    default boolean deleteIfUnchanged(KeyLock judged) throws SourceException {
        return false;
    }
}
