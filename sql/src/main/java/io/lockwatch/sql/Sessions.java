package io.lockwatch.sql;

import io.lockwatch.events.text.Ages;
import io.lockwatch.sql.rows.Limits;
import io.lockwatch.sql.rows.Refusal;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TSessionHandle;

/** The open sessions and operations, by their handles. A handle works on any connection: some tools cancel from another. */
final class Sessions {
    private static final int ID_BYTES = 16;

    private static final class Entry<T> {
        final T value;
        long lastUsed = System.nanoTime();

        Entry(T value) {
            this.value = value;
        }

        T use() {
            lastUsed = System.nanoTime();
            return value;
        }
    }

    private record Owned(Entry<Session> owner, Operation operation) {}

    private final Limits limits;
    private final SecureRandom random = new SecureRandom();
    private final Map<THandleIdentifier, Entry<Session>> sessions = new HashMap<>();
    private final Map<THandleIdentifier, Entry<Owned>> operations = new HashMap<>();

    Sessions(Limits limits) {
        this.limits = limits;
    }

    synchronized TSessionHandle open(Session session) {
        if (sessions.size() >= limits.sessions()) {
            throw Refusal.Kind.OVER_LIMIT.because(
                    "All " + limits.sessions() + " sessions are in use. Close one, or try again later.");
        }
        THandleIdentifier id = newId();
        sessions.put(id, new Entry<>(session));
        return new TSessionHandle(id);
    }

    synchronized Session find(TSessionHandle handle) {
        return entry(sessions, handle.getSessionId(), "session", "Connect again.")
                .use();
    }

    synchronized Operation find(TOperationHandle handle) {
        Owned owned = entry(operations, handle.getOperationId(), "operation", "Run the statement again.")
                .use();
        owned.owner().use();
        return owned.operation();
    }

    /** Closes the operation if it cannot be kept. */
    THandleIdentifier add(TSessionHandle handle, Operation operation) {
        try {
            return register(handle, operation);
        } catch (Refusal refusal) {
            operation.close();
            throw refusal;
        }
    }

    void close(TSessionHandle handle) {
        Session session = find(handle);
        remove(entry -> entry.value.equals(session), entry -> false).forEach(Operation::close);
    }

    void discard(Operation operation) {
        remove(entry -> false, entry -> entry.value.operation().equals(operation))
                .forEach(Operation::close);
    }

    void closeOpenedBy(Object connection) {
        remove(entry -> entry.value.wasOpenedBy(connection), entry -> false).forEach(Operation::close);
    }

    void closeIdle() {
        remove(this::isIdle, this::isIdle).forEach(Operation::close);
    }

    void closeAll() {
        remove(entry -> true, entry -> true).forEach(Operation::close);
    }

    private synchronized THandleIdentifier register(TSessionHandle handle, Operation operation) {
        Entry<Session> owner = entry(sessions, handle.getSessionId(), "session", "Connect again.");
        long open = operations.values().stream()
                .filter(entry -> entry.value.owner().equals(owner))
                .count();
        if (open >= limits.operations()) {
            throw Refusal.Kind.OVER_LIMIT.because(
                    "This session has " + open + " open statements. Close those that you have read.");
        }
        THandleIdentifier id = newId();
        operations.put(id, new Entry<>(new Owned(owner, operation)));
        return id;
    }

    /**
     * Removes what matches, and the removed sessions' operations. Returns the operations, to be closed outside the
     * lock.
     */
    private synchronized List<Operation> remove(Predicate<Entry<Session>> session, Predicate<Entry<Owned>> operation) {
        sessions.values().removeIf(session);
        List<Operation> removed = new ArrayList<>();
        operations
                .values()
                .removeIf(entry -> (operation.test(entry) || !sessions.containsValue(entry.value.owner()))
                        && removed.add(entry.value.operation()));
        return removed;
    }

    private boolean isIdle(Entry<?> entry) {
        return System.nanoTime() - entry.lastUsed > limits.idleTime().toNanos();
    }

    private <T> Entry<T> entry(Map<THandleIdentifier, Entry<T>> all, THandleIdentifier id, String kind, String fix) {
        Entry<T> entry = all.get(id);
        if (entry == null) {
            throw Refusal.Kind.GONE.because("This " + kind + " was closed, or was unused for "
                    + Ages.of(limits.idleTime().toMillis()) + ". " + fix);
        }
        return entry;
    }

    private THandleIdentifier newId() {
        THandleIdentifier id = new THandleIdentifier();
        id.setGuid(randomBytes());
        id.setSecret(randomBytes());
        return id;
    }

    private byte[] randomBytes() {
        byte[] bytes = new byte[ID_BYTES];
        random.nextBytes(bytes);
        return bytes;
    }
}
