package io.lockwatch.core.locks;

/** A change to one row. Applying it twice does what applying it once does. */
public sealed interface Change {
    record PutLock(LockRow row) implements Change {}

    record DropLock(long id, long part) implements Change {}

    record PutTxn(TxnRow row) implements Change {}

    /** The transaction is gone, or no longer open. */
    record DropTxn(long id) implements Change {}
}
