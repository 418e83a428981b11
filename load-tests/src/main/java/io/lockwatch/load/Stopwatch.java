package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.lab.MySql;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Times locks from their holders' deaths until the database no longer has them, whoever deletes them. */
final class Stopwatch implements AutoCloseable {
    private final Map<Long, Long> diedAt = new ConcurrentHashMap<>();
    private final Map<Long, Long> goneAt = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> looking;
    private volatile boolean stopped;

    /** It looks at the ids from {@code lowest} up, that often. */
    Stopwatch(MySql mysql, long lowest, Duration interval) {
        looking = CompletableFuture.runAsync(
                () -> LabException.run("Cannot read the locks", () -> {
                    try (Connection connection = mysql.connect();
                            PreparedStatement query = connection.prepareStatement(
                                    "SELECT HL_LOCK_EXT_ID FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID >= " + lowest)) {
                        while (!stopped) {
                            look(query);
                            Clock.pause(interval);
                        }
                    }
                }),
                task -> new Thread(task, "stopwatch").start());
    }

    void start(long lock) {
        diedAt.put(lock, System.nanoTime());
    }

    int released() {
        return goneAt.size();
    }

    boolean isGone(long lock) {
        return goneAt.containsKey(lock);
    }

    /** Of those that are gone. */
    Sample seconds() {
        return seconds(goneAt.keySet());
    }

    /** These must be gone. */
    Sample seconds(Collection<Long> locks) {
        return new Sample(locks.stream()
                .map(lock -> (requireNonNull(goneAt.get(lock)) - requireNonNull(diedAt.get(lock))) / 1e9)
                .toList());
    }

    Sample awaitAll() {
        Await.until("all locks are gone", () -> released() == diedAt.size());
        return seconds();
    }

    @Override
    public void close() {
        stopped = true;
        looking.join();
    }

    private void look(PreparedStatement query) throws SQLException {
        Set<Long> gone = new HashSet<>(diedAt.keySet());
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                gone.remove(rows.getLong(1));
            }
        }
        long now = System.nanoTime();
        gone.forEach(lock -> goneAt.putIfAbsent(lock, now));
    }
}
