package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.LabException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Many pods die at once. The baseline is the least that anything could do about it on this machine. */
record BurstRun(Lab lab, Pods pods, Report report) {
    private static final int DEATHS = 500;
    private static final int SETTLE_SECONDS = 2;
    private static final int COMMITS = 10;

    void run() {
        try (Rig rig = new Rig(lab)) {
            Pods.Group doomed = pods.start(DEATHS);
            double seconds;
            try (RunningLockwatch unused = rig.watch(pods.watching(doomed.namespace()))) {
                seconds = killAll("500 deaths at once", rig, doomed, lock -> {});
            }
            double bare = baseline(rig) - SETTLE_SECONDS;
            report.target(
                    seconds <= SETTLE_SECONDS + 1.25 * bare,
                    "500 deaths take settle and 1.25 times what bare deletes take");
        }
        bystander();
    }

    /** A real writer commits to a table of its own, before the burst and in it. The writer takes a core, so this burst is not timed. */
    private void bystander() {
        Pods.Group doomed = pods.start(DEATHS);
        try (Contender site = new Contender("bystander", lab, Map.of());
                RunningLockwatch unused = site.rig().watch(pods.watching(doomed.namespace()))) {
            site.millisPerCommit(10 * COMMITS);
            double before = site.millisPerCommit(COMMITS);
            Map<LabPod, Long> locks = site.rig().lockFor(doomed);
            CompletableFuture<Double> during = CompletableFuture.supplyAsync(
                    () -> site.millisPerCommit(COMMITS),
                    CompletableFuture.delayedExecutor(SETTLE_SECONDS, TimeUnit.SECONDS));
            Pods.inParallel(locks.keySet(), pods::reportKilled);
            report.add(
                    "a healthy writer's commit",
                    Map.of("millisBefore", Sample.rounded(before), "millisInTheBurst", Sample.rounded(during.join())));
        }
    }

    /** It is told of each death, waits as long as lockwatch does, and deletes with no check and no journal. */
    private double baseline(Rig rig) {
        ExecutorService deleter = Executors.newSingleThreadExecutor();
        Executor afterSettle = CompletableFuture.delayedExecutor(SETTLE_SECONDS, TimeUnit.SECONDS, deleter);
        return LabException.call("Cannot reach the database", () -> {
            try (Connection connection = rig.mysql().connect();
                    PreparedStatement delete =
                            connection.prepareStatement("DELETE FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID = ?")) {
                return killAll(
                        "500 deaths at once, with a bare DELETE each",
                        rig,
                        pods.start(DEATHS),
                        lock -> afterSettle.execute(() -> LabException.run("Cannot delete a lock", () -> {
                            delete.setLong(1, lock);
                            delete.executeUpdate();
                        })));
            } finally {
                deleter.shutdownNow();
            }
        });
    }

    /** Returns the seconds from the first report until the last lock is gone. */
    private double killAll(String name, Rig rig, Pods.Group doomed, LongConsumer afterReport) {
        Map<LabPod, Long> locks = rig.lockFor(doomed);
        Clock.pause(Duration.ofSeconds(3));
        try (Stopwatch stopwatch = new Stopwatch(rig.mysql(), Rig.FIRST_DOOMED, Duration.ofMillis(50))) {
            long start = System.nanoTime();
            Pods.inParallel(locks.keySet(), pod -> {
                long lock = requireNonNull(locks.get(pod));
                pods.reportKilled(pod);
                stopwatch.start(lock);
                afterReport.accept(lock);
            });
            double reporting = Clock.secondsSince(start);
            Sample each = stopwatch.awaitAll();
            double all = Clock.secondsSince(start);
            report.add(
                    name,
                    Map.of(
                            "secondsToReportAll",
                            Sample.rounded(reporting),
                            "secondsUntilAllAreGone",
                            Sample.rounded(all),
                            "secondsEach",
                            each.summary()));
            return all;
        }
    }
}
