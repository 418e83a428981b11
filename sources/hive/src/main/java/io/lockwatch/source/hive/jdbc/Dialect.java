package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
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
        /** A name has a character that the column's character set lacks. */
        UNSTORABLE_NAME,
        /** Another transaction is in the way. */
        BUSY,
        OTHER
    }

    OpenConnection open(DatabaseLogin login) throws SQLException;

    Refusal classify(SQLException error);

    /** A line that names the cause and the fix. */
    SourceException explain(SQLException error, DatabaseLogin login);

    Facts facts(OpenConnection link) throws SQLException;

    /** Finds a replica that does not say so by being read-only. */
    boolean isReplicating(OpenConnection link) throws SQLException;

    /** Whether the server is one of a cluster's primaries, which do not share their row locks. */
    boolean hasOtherPrimaries(OpenConnection link) throws SQLException;

    /** How many hosts have at least that many connections to the database as another user. 0 without the grant to see them. */
    long hostsWithPools(OpenConnection link, int size) throws SQLException;

    /** The statement after which all reads see the same moment. */
    String beginSnapshot();

    /** Compares and deletes in one atomic step. */
    boolean deleteIfUnchanged(OpenConnection link, LockRequest judged) throws SQLException;

    /** Fails if the user may not delete locks. It changes nothing. */
    void tryDelete(OpenConnection link) throws SQLException;

    /** Whether another transaction has written the rows of one of the tables. It may also tell so by failing as {@code BUSY}. */
    boolean isBeingWritten(OpenConnection link, Names tables) throws SQLException;

    /** Finds out what Debezium would, some of it only after it has started. */
    ChangeLog changeLog(OpenConnection link, DatabaseLogin login) throws SQLException;

    /** The statement that gives the user those privileges on that table. */
    String grant(OpenConnection link, DatabaseLogin login, String privileges, String table);

    /** The statement that lets the user stream changes, if it may not. */
    Optional<String> missingStreamGrant(OpenConnection link, DatabaseLogin login) throws SQLException;

    OldSessions oldSessions(OpenConnection link, DatabaseLogin login, Duration atLeast) throws SQLException;

    FenceDialect fence();
}
