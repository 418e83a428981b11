package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The same deaths and pauses under lockwatch, the metastore's housekeeper, a cron job, and nothing. */
record PeersRun(Lab lab, Pods pods, Report report) {
    private static final int DEATHS = 100;
    private static final int PAUSED = 3;
    /** The deaths fill one of the peers' rounds, so that they meet every phase of it. */
    private static final Duration ROUND = Duration.ofSeconds(60);

    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final int COST_PAIRS = 100;
    static final Map<String, String> HOUSEKEEPER = Map.of(
            "metastore.housekeeping.threads.on", "true",
            "metastore.task.threads.remote", "org.apache.hadoop.hive.metastore.txn.service.AcidHouseKeeperService");

    void run() {
        Pods.Group doomed = pods.start(DEATHS);
        Pods.Group alive = pods.start(PAUSED);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        try (Contender watched = new Contender("lockwatch", lab, Map.of());
                Contender kept = new Contender("housekeeper", lab, HOUSEKEEPER);
                Contender cron = new Contender("cron", lab, Map.of());
                Contender nothing = new Contender("nothing", lab, Map.of());
                RunningLockwatch unused = watched.rig().watch(pods.watching(doomed.namespace(), alive.namespace()))) {
            List<Contender> all = List.of(watched, kept, cron, nothing);
            String byAge =
                    "DELETE FROM hive.HIVE_LOCKS WHERE HL_LAST_HEARTBEAT < " + Rig.NOW + " - " + TIMEOUT.toMillis();
            Future<?> job = timer.scheduleAtFixedRate(
                    () -> cron.rig().mysql().execute(byAge), 0, ROUND.toSeconds(), TimeUnit.SECONDS);
            alive.byName().keySet().forEach(host -> all.forEach(each -> each.pauseWriterOn(host)));
            kill(doomed, all);
            long lastDeath = System.nanoTime();
            cost(watched, nothing);
            Report.progress("Waiting for the peers, six minutes from the last death");
            while (Clock.secondsSince(lastDeath) < TIMEOUT.plus(ROUND).toSeconds() + 5) {
                Clock.pause(Duration.ofSeconds(1));
            }
            job.cancel(false);
            all.forEach(this::tell);
            compare(watched, kept, cron);
        } finally {
            timer.shutdownNow();
        }
    }

    private void kill(Pods.Group doomed, List<Contender> all) {
        long start = System.nanoTime();
        int done = 0;
        for (Map.Entry<String, LabPod> pod : doomed.byName().entrySet()) {
            Clock.pause(ROUND.multipliedBy(done++).dividedBy(DEATHS).minusNanos(System.nanoTime() - start));
            Map<Contender, Long> locks =
                    all.stream().collect(Collectors.toMap(Function.identity(), each -> each.lockFrom(pod.getKey())));
            pods.reportKilled(pod.getValue());
            locks.forEach((each, lock) -> each.stopwatch().start(lock));
        }
        all.get(0).stopwatch().awaitAll();
        all.get(0).stopwatch().close();
    }

    /** In alternating blocks, so that drift hits both sides alike. The first ones warm both up. */
    private void cost(Contender watched, Contender nothing) {
        List<Double> percents = new ArrayList<>();
        for (int pair = -5; pair < COST_PAIRS; pair++) {
            Map<Contender, Double> millis = new HashMap<>();
            (pair % 2 == 0 ? List.of(watched, nothing) : List.of(nothing, watched))
                    .forEach(each -> millis.put(each, each.millisPerCommit(15)));
            if (pair >= 0) {
                percents.add(100 * Math.log(requireNonNull(millis.get(watched)) / requireNonNull(millis.get(nothing))));
            }
        }
        Sample cost = new Sample(percents);
        report.add(
                "cost per commit",
                Map.of("percent", Sample.rounded(cost.mean()), "margin95", Sample.rounded(cost.margin())));
        report.target(cost.mean() + cost.margin() <= 3, "a commit takes under 3% longer, with its interval");
    }

    private void tell(Contender each) {
        long wrong = each.pausedLocksTaken();
        int lost = each.resumeAndCountLostCommits();
        int released = each.stopwatch().released();
        report.add(
                each.name(),
                Map.of(
                        "deadReleased", released,
                        "seconds",
                                released == 0
                                        ? "never"
                                        : each.stopwatch().seconds().summary(),
                        "pausedReleased", wrong,
                        "commitsLost", lost));
        report.check(
                !each.name().equals("lockwatch") || (wrong == 0 && lost == 0),
                "lockwatch releases no paused writer, and loses no commit");
    }

    private void compare(Contender watched, Contender... peers) {
        Map<String, Double> p99 = new LinkedHashMap<>();
        Stream.concat(Stream.of(watched), Stream.of(peers))
                .filter(each -> each.stopwatch().released() > 0)
                .forEach(each -> p99.put(each.name(), each.stopwatch().seconds().quantile(0.99)));
        report.chart("release", "Seconds from a death until its lock is gone, 99th percentile", p99);
        double own = watched.stopwatch().seconds().quantile(0.99);
        report.target(own <= 2.25, "p99 of a release is at most 2.25 s");
        report.target(p99.getOrDefault("housekeeper", 0.0) >= 130 * own, "it is 130 times as fast as the housekeeper");
    }
}
