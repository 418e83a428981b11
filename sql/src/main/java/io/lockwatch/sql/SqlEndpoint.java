package io.lockwatch.sql;

import io.lockwatch.sql.rows.Limits;
import io.lockwatch.sql.tables.Readings;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for Hive's clients, and closes the connections and sessions that they leave idle. */
public final class SqlEndpoint implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlEndpoint.class);
    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(200);

    private final Access access;
    private final Limits limits;
    private final String version;
    private final ServerSocket listener = new ServerSocket();
    private final Sessions sessions;
    private final Statements statements;
    private final Semaphore loginSlots;

    /** Oldest first. */
    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    /** Binds the port. Nothing is answered before {@link #start}. */
    public SqlEndpoint(Access access, Limits limits, Readings readings, String version) throws IOException {
        this.access = access;
        this.limits = limits;
        this.version = version;
        sessions = new Sessions(limits);
        statements = new Statements(limits, readings);
        loginSlots = new Semaphore(limits.connections());
        try {
            listener.setSoTimeout((int) SWEEP_INTERVAL.toMillis());
            listener.bind(access.address());
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void start() {
        statements.start();
        startThread("sql-listener", this::listen);
        LOG.info("SQL is served on {}", access);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            LOG.warn("The SQL port cannot be closed: {}", e.getMessage());
        }
        connections.forEach(Connection::close);
        sessions.closeAll();
        statements.close();
    }

    private void listen() {
        while (!listener.isClosed()) {
            try {
                admit(new Connection(listener.accept(), limits));
            } catch (SocketTimeoutException e) {
                LOG.trace("Nobody has connected");
            } catch (IOException e) {
                // An error such as too many open files would recur at once, so wait.
                LockSupport.parkNanos(SWEEP_INTERVAL.toNanos());
            }
            connections.stream().filter(Connection::isPastDeadline).forEach(Connection::close);
            sessions.closeIdle();
        }
    }

    /**
     * If too many are still logging in, drops the oldest of them, so that idle connections cannot keep a real client
     * out.
     */
    private void admit(Connection connection) {
        List<Connection> notLoggedIn =
                connections.stream().filter(other -> !other.isLoggedIn()).toList();
        if (notLoggedIn.size() >= limits.connections()) {
            notLoggedIn.get(0).close();
            connections.remove(notLoggedIn.get(0));
        }
        connections.add(connection);
        startThread("sql-connection", () -> {
            try {
                connection.serve(
                        access,
                        loginSlots,
                        user -> new CliService(sessions, statements, new ServerInfo(version, user, limits)));
            } finally {
                connections.remove(connection);
            }
        });
    }

    private static void startThread(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
