package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.jobs.Errand;
import io.lockwatch.lab.jobs.Job;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One column of the death matrix: every mishap once, each with another writer waiting behind it. */
final class MatrixRound {
    /**
     * What came of one mishap. Times are seconds from the mishap, and null for what did not happen.
     *
     * @param lockAge how long the lock had been held by then
     * @param known when Kubernetes showed the node as lost; 0 for all other mishaps
     */
    record Cell(
            double lockAge,
            double known,
            @Nullable Double paged,
            @Nullable Double released,
            @Nullable Double nextCommit,
            int commitsLost) {}

    private record Timed(Casualty casualty, long lock, Instant lockedAt, Errand waiter, Instant waitingSince) {}

    private final Lab lab;
    private final Job waiters;
    private final IcebergWriter reader;
    private final Optional<Site> site;
    private final Map<Mishap, Casualty> casualties = new EnumMap<>(Mishap.class);
    private final Map<Mishap, Timed> timed = new EnumMap<>(Mishap.class);
    private final Map<Mishap, Instant> struckAt = new EnumMap<>(Mishap.class);
    private Instant nodeLostAt = Instant.MAX;

    /** Without a site, the caller runs the housekeeper. */
    MatrixRound(Lab lab, Job waiters, IcebergWriter reader, Optional<Site> site, int number) {
        this.lab = lab;
        this.waiters = waiters;
        this.reader = reader;
        this.site = site;
        Stream.of(Mishap.values())
                .parallel()
                .map(mishap -> new Casualty(lab, mishap, number))
                .toList()
                .forEach(casualty -> casualties.put(casualty.mishap(), casualty));
        casualties
                .values()
                .forEach(casualty -> reader.createTable(
                        casualty.table(), List.of("commit.retry.num-retries=200", "commit.retry.max-wait-ms=300")));
    }

    /** A lock that is still there that long after the last mishap counts as kept. */
    Map<Mishap, Cell> run(Duration window) {
        try (Stopwatch stopwatch = new Stopwatch(lab.mysql(), 0, Duration.ofMillis(20))) {
            dieWhileLockwatchIsDown(stopwatch);
            for (Mishap mishap : Mishap.values()) {
                if (!timed.containsKey(mishap) && !needsLostNode(mishap)) {
                    queue(mishap);
                    strike(mishap, stopwatch);
                    Clock.pause(Duration.ofMillis(1_300));
                }
            }
            loseTheNode(stopwatch);
            Instant end = Instant.now().plus(window);
            while (Instant.now().isBefore(end)
                    && timed.values().stream()
                            .anyMatch(one -> one.waiter().answer().isEmpty())) {
                Clock.pause(Duration.ofMillis(250));
            }
            Map<Mishap, Cell> cells = new EnumMap<>(Mishap.class);
            timed.forEach((mishap, one) -> cells.put(mishap, timesOf(mishap, one, stopwatch)));
            cells.replaceAll((mishap, cell) -> new Cell(
                    cell.lockAge(),
                    cell.known(),
                    cell.paged(),
                    cell.released(),
                    cell.nextCommit(),
                    finish(requireNonNull(timed.get(mishap)))));
            return cells;
        } finally {
            casualties.values().forEach(Casualty::close);
            lab.node().restartKubelet();
        }
    }

    private static boolean needsLostNode(Mishap mishap) {
        // A kubelet that runs would kill a force-deleted pod.
        return mishap == Mishap.NODE_GONE || mishap == Mishap.NODE_GONE_ALIVE || mishap == Mishap.FORCE_DELETED_ALIVE;
    }

    private void dieWhileLockwatchIsDown(Stopwatch stopwatch) {
        queue(Mishap.DIED_UNWATCHED);
        site.ifPresent(running -> running.lockwatch().close());
        strike(Mishap.DIED_UNWATCHED, stopwatch);
        site.ifPresent(stopped -> {
            stopped.lockwatch().restart();
            stopped.lockwatch().awaitStreaming();
            stopwatch.awaitAll();
        });
    }

    private void loseTheNode(Stopwatch stopwatch) {
        List<Mishap> stranded =
                Stream.of(Mishap.values()).filter(MatrixRound::needsLostNode).toList();
        lab.node().kubelet().close();
        // Late in the node's grace period, so that fenced-hold does not pass before Kubernetes knows.
        Clock.pause(Duration.ofSeconds(3));
        for (Mishap mishap : stranded) {
            queue(mishap);
            strike(mishap, stopwatch);
        }
        Await.until(
                "the node is shown as lost",
                Duration.ofMillis(50),
                () -> !lab.node().condition("Ready").path("status").asText().equals("True"));
        nodeLostAt = Instant.now();
    }

    private void queue(Mishap mishap) {
        Casualty casualty = requireNonNull(casualties.get(mishap));
        long lock = casualty.holdLock();
        Instant lockedAt = Instant.ofEpochMilli(Long.parseLong(lab.mysql()
                .column("SELECT HL_ACQUIRED_AT FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID = " + lock)
                .get(0)));
        Instant waitingSince = Instant.now();
        Errand waiter = waiters.begin("append", mishap.usesJar() ? Job.bounded("10m") : Job.STOCK, casualty.table());
        Await.until(
                "a writer waits",
                () -> lab.mysql()
                                .column("SELECT 1 FROM hive.HIVE_LOCKS WHERE CONCAT(HL_DB, '.', HL_TABLE) = '"
                                        + casualty.table() + "'")
                                .size()
                        == 2);
        timed.put(mishap, new Timed(casualty, lock, lockedAt, waiter, waitingSince));
    }

    private void strike(Mishap mishap, Stopwatch stopwatch) {
        Timed one = requireNonNull(timed.get(mishap));
        one.casualty().suffer();
        struckAt.put(mishap, Instant.now());
        stopwatch.start(one.lock());
    }

    private Cell timesOf(Mishap mishap, Timed one, Stopwatch stopwatch) {
        Instant struck = requireNonNull(struckAt.get(mishap));
        Function<Instant, Double> since = time -> Duration.between(struck, time).toMillis() / 1e3;
        return new Cell(
                -since.apply(one.lockedAt()),
                mishap == Mishap.NODE_GONE || mishap == Mishap.NODE_GONE_ALIVE ? since.apply(nodeLostAt) : 0,
                site.stream()
                        .flatMap(running -> running.pages().stream())
                        .filter(page -> page.body().contains(one.casualty().table()))
                        .findFirst()
                        .map(StandIn.Post::at)
                        .map(since)
                        .orElse(null),
                stopwatch.isGone(one.lock())
                        ? Sample.rounded(stopwatch.seconds(List.of(one.lock())).mean())
                        : null,
                one.waiter()
                        .answer()
                        .map(answer -> one.waitingSince().plus(answer.took()))
                        .map(since)
                        .orElse(null),
                0);
    }

    /** Lets both writers end, and returns how many acknowledged commits the table lacks. */
    private int finish(Timed one) {
        boolean ownAcknowledged = one.casualty().finish();
        lab.mysql().execute("DELETE FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID = " + one.lock());
        boolean waiterAcknowledged = one.waiter().outcome().equals("done");
        // The waiter's commit has no label. A table that cannot be read has neither commit.
        List<String> commits = reader.commitsOf(one.casualty().table());
        return (ownAcknowledged && !commits.contains("own") ? 1 : 0)
                + (waiterAcknowledged && !commits.contains("") ? 1 : 0);
    }
}
