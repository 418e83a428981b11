package io.lockwatch.load;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.LabException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Start, scan, and what an idle lockwatch takes. */
record FootprintRun(Lab lab, Pods pods, Report report) {
    /** For the first minutes, the compiler takes as much as lockwatch does. */
    private static final Duration WARM_UP = Duration.ofMinutes(4);

    private static final Duration START_OF_MANY = Duration.ofSeconds(30);
    private static final Duration IDLE = Duration.ofSeconds(60);

    /** Names the launcher of a built checkout of an earlier release, which is then timed too. */
    private static final String BASELINE = "LOCKWATCH_BASELINE";

    void run() {
        String watching = pods.watching(pods.start(10).namespace());
        try (Rig plain = new Rig(lab);
                Rig full = new Rig(lab)) {
            plain.fill(10);
            time(plain, watching);
            try (RunningLockwatch alone = plain.watch(watching);
                    RunningLockwatch replica = full.watch(watching + full.throughKafka() + "redis: {url: '"
                            + lab.redis().url() + "'}\n")) {
                Clock.pause(WARM_UP);
                Runnable first = idle("idle, in process", plain, new Usage(alone));
                Runnable second = idle("idle, with Kafka and Redis", full, new Usage(replica));
                Clock.pause(IDLE);
                first.run();
                second.run();
            }
            String twenty = IntStream.range(0, 20)
                    .mapToObj(i -> plain.source("m" + i))
                    .collect(Collectors.joining("", "metastores:\n", ""));
            try (RunningLockwatch many = new RunningLockwatch(lab.workspace(), twenty)) {
                Clock.pause(START_OF_MANY);
                double percent = new Usage(many).percentOfACoreOver(IDLE);
                report.add("idle, with 20 metastores", Map.of("percentOfACore", Sample.rounded(percent)));
                report.target(percent < 10, "20 idle metastores take under 10% of a core");
            }
        }
    }

    private void time(Rig rig, String watching) {
        String yaml = "metastores:\n" + rig.source("prod") + watching;
        String config = lab.workspace()
                .write(lab.workspace().newFolder("config").resolve("lockwatch.yaml"), yaml)
                .toString();
        Sample bare = Clock.secondsFor(7, () -> scan("--url", rig.mysql().url("hive"), "--user", "lockwatch"));
        Sample withPods = Clock.secondsFor(7, () -> scan("--config", config));
        Sample ready = Clock.secondsFor(5, () -> new RunningLockwatch(lab.workspace(), yaml).close());
        report.add(
                "seconds to start",
                Map.of("scan", bare.summary(), "scanWithPods", withPods.summary(), "ready", ready.summary()));
        report.target(bare.quantile(0.5) <= 1.5, "scan takes at most 1.5 s");
        report.target(withPods.quantile(0.5) <= 2, "scan with pods takes at most 2 s");
        Optional.ofNullable(System.getenv(BASELINE)).ifPresent(launcher -> {
            Sample earlier = Clock.secondsFor(
                    5,
                    () -> new RunningLockwatch(
                                    lab.workspace(),
                                    yaml,
                                    command -> command.command().set(0, launcher))
                            .close());
            report.add("seconds to start the baseline", Map.of("ready", earlier.summary()));
            report.target(ready.quantile(0.5) <= earlier.quantile(0.5) / 2, "it is ready in half the baseline's time");
        });
    }

    private void scan(String... flags) {
        Finished scan = Finished.run(
                lab.workspace(),
                Map.of("LOCKWATCH_DB_PASSWORD", Rig.PASSWORD),
                Stream.concat(Stream.of("scan"), Stream.of(flags)).toArray(String[]::new));
        report.check(scan.out().contains("10 locks"), "scan shows the locks");
    }

    /** Begins to count, and returns what ends that. */
    private Runnable idle(String name, Rig rig, Usage usage) {
        long start = System.nanoTime();
        long queries = queries(rig);
        double cpu = usage.cpuSeconds();
        return () -> {
            double seconds = Clock.secondsSince(start);
            double rate = (queries(rig) - queries) / seconds;
            double percent = 100 * (usage.cpuSeconds() - cpu) / seconds;
            report.add(
                    name,
                    Map.of(
                            "megabytes", usage.megabytes(),
                            "queriesPerSecond", Sample.rounded(rate),
                            "percentOfACore", Sample.rounded(percent)));
            report.target(percent < 1, name + ": under 1% of a core");
            report.target(usage.megabytes() <= 250, name + ": at most 250 MB");
            report.target(rate < 1, name + ": under 1 query a second");
        };
    }

    /** With the few that asking takes. */
    private static long queries(Rig rig) {
        return LabException.call("Cannot read the status", () -> {
            try (Connection connection = rig.mysql().connect();
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SHOW GLOBAL STATUS LIKE 'Questions'")) {
                return row.next() ? row.getLong(2) : 0;
            }
        });
    }
}
