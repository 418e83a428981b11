package io.lockwatch.core.source;

/** Asks a metastore's thrift addresses whether they are there. */
public interface MetastoreProbe {
    /** Without an address, lockwatch cannot tell whether the metastore is up, or whether it hangs. */
    boolean hasAddress();

    /** Whether none of them answers. This is answered from memory. */
    boolean isDown();

    /**
     * Asks each address now, and waits a moment at most.
     *
     * @return whether each has answered or refused the connection, and none has hung within that many milliseconds
     */
    boolean isSteady(long millis);
}
