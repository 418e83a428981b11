package io.lockwatch.load;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whether a release is slower for a crowd of readers, or for one huge lock. The baseline is the same site left alone. */
record CrowdRun(Lab lab, Pods pods, Report report) {
    private static final int ROWS = 100_000;
    private static final int DEATHS = 40;
    private static final int READERS = 50;
    private static final int PARTITIONS = 50_000;
    private static final int PATTERNS = 20_000;

    void run() {
        TimedDeaths deaths = new TimedDeaths(pods, report, Duration.ofSeconds(10), Duration.ofMillis(400));
        int sqlPort = Ports.free();
        Pods.Group alone = pods.start(DEATHS);
        Pods.Group withReaders = pods.start(DEATHS);
        Pods.Group withHugeLock = pods.start(DEATHS);
        String protect = IntStream.range(0, PATTERNS)
                .mapToObj(i -> "'kept.t" + i + "*'")
                .collect(Collectors.joining(", ", ", protect: [", ", wide.events]}"));
        try (Rig rig = new Rig(lab)) {
            rig.fill(ROWS);
            String yaml = "mode: enforce\npolicy: {settle: 2s}\nsql: {port: " + sqlPort + "}\nmetastores:\n"
                    + rig.source("prod").replace("}", protect);
            try (RunningLockwatch lockwatch = new RunningLockwatch(
                    lab.workspace(),
                    yaml + pods.watching(alone.namespace(), withReaders.namespace(), withHugeLock.namespace()))) {
                lockwatch.awaitStreaming();
                deaths.run("releases, left alone", rig, alone);
                whileReading(
                        lockwatch,
                        sqlPort,
                        () -> deaths.run("releases, with " + READERS + " readers", rig, withReaders));
                takeHugeLock(rig);
                deaths.run("releases, beside a huge lock", rig, withHugeLock);
                report.add(
                        "with the huge lock",
                        Map.of(
                                "statusSeconds",
                                Clock.secondsFor(5, lockwatch::source).summary(),
                                "peakMegabytes",
                                new Usage(lockwatch).peakMegabytes()));
            }
        }
    }

    /** Of those on the API, half list locks, and half events. */
    private void whileReading(RunningLockwatch lockwatch, int sqlPort, Runnable work) {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        Map<String, Object> replies = new ConcurrentHashMap<>();
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Void>> readers = IntStream.range(SqlReaders.COUNT, READERS)
                .mapToObj(i -> HttpRequest.newBuilder(URI.create(lockwatch.url()
                                + (i % 2 == 0 ? "/api/v1/locks?limit=10000" : "/api/v1/events?last=10000")))
                        .header("Authorization", "Bearer " + lockwatch.token())
                        .build())
                .map(request -> CompletableFuture.runAsync(
                        () -> {
                            while (!done.get()) {
                                int status = LabException.call(
                                                "A reader failed",
                                                () -> http.send(request, HttpResponse.BodyHandlers.discarding()))
                                        .statusCode();
                                replies.merge(Integer.toString(status), 1, (count, one) -> (Integer) count + 1);
                            }
                        },
                        task -> new Thread(task, "reader").start()))
                .toList();
        try (Child sql = lab.workspace()
                .startJava(
                        "jdbc",
                        lab.workspace().home().resolve("load-tests/target/classes"),
                        SqlReaders.class.getName(),
                        Integer.toString(sqlPort),
                        lockwatch.readToken())) {
            sql.await("has read once", () -> sql.log().lines().anyMatch(line -> line.startsWith(SqlReaders.READ)));
            work.run();
            report.add(
                    "statements of the SQL readers",
                    Map.of(
                            "secondsForOneTable",
                                    secondsOf(SqlReaders.OF_ONE_TABLE, sql).summary(),
                            "readsOfMany",
                                    secondsOf(SqlReaders.OF_MANY, sql).values().size(),
                            "refused",
                                    sql.log()
                                            .lines()
                                            .filter(SqlReaders.REFUSED::equals)
                                            .count()));
            report.target(
                    secondsOf(SqlReaders.OF_ONE_TABLE, sql).quantile(0.99) < 2,
                    "SHOW LOCKS of one table takes under 2 s");
        } finally {
            done.set(true);
        }
        readers.forEach(CompletableFuture::join);
        report.add("replies to the readers, by status", replies);
        report.check(Set.of("200", "429").containsAll(replies.keySet()), "every reader is answered or turned away");
    }

    private static Sample secondsOf(String statement, Child readers) {
        String prefix = SqlReaders.READ + "\t" + statement + "\t";
        return new Sample(readers.log()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> Double.valueOf(line.substring(prefix.length())))
                .toList());
    }

    /** It is silent for long enough to be a zombie, so that the patterns are asked about it. */
    private static void takeHugeLock(Rig rig) {
        rig.mysql().execute("""
                INSERT INTO hive.HIVE_LOCKS (HL_LOCK_EXT_ID, HL_LOCK_INT_ID, HL_TXNID, HL_DB, HL_TABLE, HL_PARTITION, HL_LOCK_STATE,
                                             HL_LOCK_TYPE, HL_LAST_HEARTBEAT, HL_USER, HL_HOST)
                SELECT %d, HL_LOCK_EXT_ID, 0, 'wide', 'events', CONCAT('day=', HL_LOCK_EXT_ID), 'w', 'r', %s - 3600000, 'etl', 'gone'
                FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID <= %d""".formatted(ROWS + 1, Rig.NOW, PARTITIONS));
    }
}
