package io.lockwatch.jdbc;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.release.MetastoreException;
import java.sql.SQLException;
import java.util.OptionalLong;

/** What differs between the databases. */
public interface Dialect {
    /** Below the socket's limit, so that the server gives a statement up before lockwatch does. */
    int LOCK_WAIT_SECONDS = 2;

    int STATEMENT_SECONDS = 4;
    int SOCKET_SECONDS = 5;
    int CONNECT_SECONDS = 3;

    /**
     * What the database says of itself.
     *
     * @param zoneOffset in milliseconds; empty where the metastore reads the time together with its zone
     */
    record Facts(long nowMillis, OptionalLong zoneOffset, boolean readOnly) {}

    /** Why a statement failed, as far as a caller can do something about it. */
    enum Refusal {
        NO_SUCH_TABLE,
        NOT_GRANTED,
        /** The server is too old for the statement. */
        NO_SUCH_SYNTAX,
        /** Something that it is made of has gone, such as a view's definer. */
        BROKEN,
        /** Another transaction is in the way. */
        BUSY,
        OTHER
    }

    Link open(DatabaseLogin login) throws SQLException;

    Refusal classify(SQLException error);

    /** A line that names the cause and the fix. */
    MetastoreException explain(SQLException error, DatabaseLogin login);

    Facts facts(Link link) throws SQLException;

    /** Finds a replica that does not say so by being read-only. */
    boolean isReplicating(Link link) throws SQLException;

    /** Compares and deletes in one atomic step. */
    boolean deleteIfUnchanged(Link link, LockRequest judged) throws SQLException;

    /** Fails if the user may not delete locks. It changes nothing. */
    void tryDelete(Link link) throws SQLException;

    /** Whether another transaction has written the table's rows. It may also tell so by failing as {@code BUSY}. */
    boolean isBeingWritten(Link link, String db, String table) throws SQLException;

    /** Finds out what Debezium would, some of it only after it has started. */
    ChangeLog changeLog(Link link, DatabaseLogin login) throws SQLException;

    /** The statement that gives the user those privileges on that table. */
    String grant(Link link, DatabaseLogin login, String privileges, String table);

    Fence fence(DatabaseLogin login);
}
