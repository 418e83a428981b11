package io.lockwatch.load;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.Postgres;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.LabException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Start, one-shot commands, and what an idle lockwatch takes. */
record FootprintRun(Lab lab, Pods pods, Report report) {
    /** For the first minutes, the compiler takes as much as lockwatch does. */
    private static final Duration WARM_UP = Duration.ofMinutes(4);

    private static final Duration START_OF_MANY = Duration.ofSeconds(30);
    private static final Duration IDLE = Duration.ofSeconds(60);

    void rest() {
        String watching = pods.watching(pods.start(10).namespace());
        try (Rig plain = new Rig(lab);
                Rig full = new Rig(lab);
                Postgres postgres = new Postgres(lab.workspace())) {
            plain.fill(10);
            HiveRelease.V4_0_0.createDatabase(lab.workspace(), postgres, "hive");
            postgres.createWatchdogUser("hive", "lockwatch", Rig.PASSWORD);
            try (RunningLockwatch onPostgres = new RunningLockwatch(
                            lab.workspace(),
                            "metastores: {prod: {url: '%s', user: lockwatch, password: %s, capture: cdc}}\n%s"
                                    .formatted(postgres.url("hive"), Rig.PASSWORD, watching));
                    RunningLockwatch alone = plain.watch(watching);
                    RunningLockwatch replica = full.watch(watching + full.throughKafka() + "redis: {url: '"
                            + lab.redis().url() + "'}\n")) {
                Clock.pause(WARM_UP);
                Runnable first = idle("idle, in process", plain, new Usage(alone));
                Runnable second = idle("idle, with Kafka and Redis", full, new Usage(replica));
                report.add(
                        "idle, on PostgreSQL",
                        Map.of("percentOfACore", Sample.rounded(new Usage(onPostgres).percentOfACoreOver(IDLE))));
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

    /** The baseline is the same without the launcher's class-data archives. */
    void start() {
        try (Rig rig = new Rig(lab)) {
            rig.fill(10);
            String yaml = "metastores:\n" + rig.source("prod")
                    + pods.watching(pods.start(10).namespace());
            time("seconds to start with no archive", rig, yaml, Map.of("LOCKWATCH_JAVA_OPTS", "-Xshare:auto"));
            time(
                    "seconds to start",
                    rig,
                    yaml,
                    Map.of("XDG_CACHE_HOME", lab.workspace().newFolder("cache").toString()));
        }
    }

    private void time(String name, Rig rig, String yaml, Map<String, String> environment) {
        String config = lab.workspace()
                .write(lab.workspace().newFolder("config").resolve("lockwatch.yaml"), yaml)
                .toString();
        Supplier<RunningLockwatch> service = () -> new RunningLockwatch(
                lab.workspace(), yaml, command -> command.environment().putAll(environment));

        try (RunningLockwatch first = service.get()) {
            first.awaitStreaming();
            first.process().signal("TERM");
            report.add(
                    name + ", the first time",
                    Map.of("toStop", Sample.rounded(Clock.secondsFor(first.process()::awaitExit))));
        }
        String url = "--url=" + rig.mysql().url("hive");
        Sample scan = timeCommand(environment, "10 locks", "scan", url, "--user=lockwatch");
        Sample withPods = timeCommand(environment, "10 locks", "scan", "--config", config);
        Sample why = timeCommand(environment, "pod-1", "why", "sales.t1", url, "--user=lockwatch");
        Sample ready = Clock.secondsFor(5, () -> service.get().close());
        report.add(
                name,
                Map.of(
                        "scan",
                        scan.summary(),
                        "scanWithPods",
                        withPods.summary(),
                        "why",
                        why.summary(),
                        "ready",
                        ready.summary()));
    }

    private Sample timeCommand(Map<String, String> environment, String expected, String... command) {
        Map<String, String> withPassword = new HashMap<>(environment);
        withPassword.put("LOCKWATCH_DB_PASSWORD", Rig.PASSWORD);
        return Clock.secondsFor(
                7,
                () -> report.check(
                        Finished.run(lab.workspace(), withPassword, command)
                                .out()
                                .contains(expected),
                        command[0] + " shows " + expected));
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
