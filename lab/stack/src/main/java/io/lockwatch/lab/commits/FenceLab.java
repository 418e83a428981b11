package io.lockwatch.lab.commits;

import static java.util.Objects.requireNonNull;

import io.lockwatch.events.Event;
import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.MySql;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A metastore of its own, on which the fence can come and go, and three writers. */
public final class FenceLab {
    public static final String PASSWORD = "fence-lab-pw";
    public static final Duration HEARTBEAT = Duration.ofMinutes(4);

    private final Workspace workspace;
    private final MySql mysql;
    private final HiveMetastore metastore;
    private final List<IcebergWriter> writers;
    private final AtomicInteger serial = new AtomicInteger();

    public FenceLab(Workspace workspace) {
        this.workspace = workspace;
        mysql = new MySql(workspace);
        metastore = new HiveMetastore(workspace, mysql);
        mysql.createWatchdogUser("hive", "lockwatch", PASSWORD);
        mysql.execute(
                "GRANT SELECT ON hive.TABLE_PARAMS TO lockwatch; GRANT SELECT ON hive.TBLS TO lockwatch; GRANT SELECT ON hive.DBS TO lockwatch");
        writers = IntStream.range(0, 3)
                .parallel()
                .mapToObj(i -> new IcebergWriter(workspace, metastore, "writer-" + i, HEARTBEAT))
                .toList();
    }

    public MySql mysql() {
        return mysql;
    }

    public HiveMetastore metastore() {
        return metastore;
    }

    public IcebergWriter writer(int number) {
        return writers.get(number);
    }

    /** A new table with one commit, labelled "seed". Its writers retry a conflict until they succeed. */
    public String newTable(String... properties) {
        String table = "sales.t" + serial.incrementAndGet();
        List<String> all = new ArrayList<>(
                List.of("commit.retry.num-retries=200", "commit.retry.min-wait-ms=10", "commit.retry.max-wait-ms=300"));
        all.addAll(List.of(properties));
        writer(0).createTable(table, all);
        writer(0).append(table, "seed");
        return table;
    }

    /** A configuration with this metastore as "prod", and more keys for it. */
    public String yaml(String... keys) {
        return "metastores: {prod: {url: '%s', user: lockwatch, password: %s, %s}}\n"
                .formatted(mysql.url("hive"), PASSWORD, String.join(", ", keys));
    }

    /** Runs {@code lockwatch fence} as root. */
    public Finished fence(String... words) {
        return fence(workspace, mysql, metastore, words);
    }

    public void installFence() {
        installFence(workspace, mysql, metastore, "lockwatch");
    }

    /** Installs and proves the fence on the database {@code hive}, and lets that user rely on it. */
    public static void installFence(Workspace workspace, MySql mysql, HiveMetastore metastore, String user) {
        Finished install = fence(workspace, mysql, metastore, "install");
        if (install.status() != 0) {
            throw new LabException("The fence was not installed: " + install.err());
        }
        mysql.execute("""
                GRANT SELECT, INSERT, DELETE ON hive.LOCKWATCH_FENCE_LOG TO %s;
                GRANT SELECT ON hive.LOCKWATCH_FENCE_EXEMPTIONS TO %1$s;
                GRANT SELECT ON hive.LOCKWATCH_FENCE_REFUSALS TO %1$s""".formatted(user));
    }

    /** Runs {@code lockwatch fence} as root, on any metastore. */
    public static Finished fence(Workspace workspace, MySql mysql, HiveMetastore metastore, String... words) {
        return Finished.run(
                workspace,
                Map.of(),
                Stream.of(
                                List.of("fence"),
                                List.of(words),
                                List.of("--url", mysql.url("hive"), "--user", "root", "--thrift", metastore.uri()))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    /** All three writers make that many commits each, at once. */
    public Race race(String table, int each) {
        String round = "r" + serial.incrementAndGet();
        IntStream.range(0, writers.size()).forEach(i -> writer(i).beginSeries(table, round + "w" + i + "c", each));
        Set<String> acknowledged = new HashSet<>();
        writers.forEach(writer -> acknowledged.addAll(writer.awaitSeries().keySet()));
        return new Race(
                writers.size() * each,
                acknowledged,
                writer(0).commitsOf(table).stream()
                        .filter(label -> label.startsWith(round + "w"))
                        .toList());
    }

    /** The same, while the table's held lock is deleted at random moments. */
    public Race raceWithoutSafeLocks(String table, int each, long seed) {
        CompletableFuture<Race> race =
                CompletableFuture.supplyAsync(() -> race(table, each), task -> new Thread(task).start());
        Random random = new Random(seed);
        LabException.run("Cannot delete locks", () -> {
            try (Connection connection = mysql.connect();
                    PreparedStatement delete = connection.prepareStatement(
                            "DELETE FROM hive.HIVE_LOCKS WHERE HL_LOCK_STATE = 'a' AND CONCAT(HL_DB, '.', HL_TABLE) = ?")) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                delete.setString(1, table);
                while (!race.isDone()) {
                    TimeUnit.MILLISECONDS.sleep(random.nextInt(40));
                    deleteUnlessDeadlocked(delete);
                }
            }
        });
        return race.join();
    }

    /** The labels of the commits that {@code lockwatch audit} finds missing, given a {@code commit.lost} event. */
    public Set<String> labelsLostIn(Event event) {
        return Finished.run(
                        workspace,
                        Map.of(),
                        "audit",
                        "--json",
                        requireNonNull(event.data().overwritten()),
                        requireNonNull(event.data().by()))
                .json()
                .path("snapshots")
                .valueStream()
                .map(snapshot -> snapshot.path("job").path("app-id").asText().replaceFirst("lab-", ""))
                .collect(Collectors.toSet());
    }

    private static void deleteUnlessDeadlocked(PreparedStatement delete) throws SQLException {
        try {
            delete.execute();
        } catch (SQLTransactionRollbackException deadlock) {
            delete.clearWarnings();
        }
    }
}
