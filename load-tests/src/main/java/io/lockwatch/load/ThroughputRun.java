package io.lockwatch.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import java.io.File;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How many row changes a second get through, beside Debezium alone, and how late they are at half that rate. */
record ThroughputRun(Lab lab, Report report) {
    private static final int ROWS = 10_000;
    private static final int PER_TRANSACTION = 500;
    /** On two cores, the optimising compiler is busy for most of this. */
    private static final Duration WARM_UP = Duration.ofSeconds(60);

    private static final Duration MEASURED = Duration.ofSeconds(20);

    void run() {
        try (Rig rig = new Rig(lab)) {
            rig.fill(ROWS + 1);
            double bare = bare(rig);
            Map<String, Double> rates = new LinkedHashMap<>(Map.of("Debezium alone", bare));
            rates.put("in process", lockwatch("changes in process", rig, "", bare, 0.85));
            rates.put("through Kafka", lockwatch("changes through Kafka", rig, rig.throughKafka(), bare, 0.5));
            report.chart("throughput", "Row changes a second", rates);
        }
    }

    private double bare(Rig rig) {
        Path home = lab.workspace().home();
        int port = Ports.free();
        String classpath = Stream.of(
                        "load-tests/target/classes",
                        "watchdog/target/quarkus-app/lib/main/*",
                        "watchdog/target/quarkus-app/lib/boot/*")
                .map(part -> home.resolve(part).toString())
                .collect(Collectors.joining(File.pathSeparator));
        // With the launcher's heap, both compilers, the serial collector, and no log.
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                "-cp",
                classpath,
                BareDebezium.class.getName(),
                Integer.toString(rig.mysql().port()),
                Rig.PASSWORD,
                Integer.toString(port));
        try (Child engine = lab.workspace().start("debezium", command)) {
            engine.awaitPort(port);
            LongSupplier counted = () -> LabException.call("Cannot ask Debezium", () -> {
                try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    return Long.parseLong(new String(socket.getInputStream().readAllBytes(), UTF_8));
                }
            });
            try (Probe probe = new Probe(rig)) {
                engine.await("streams", () -> {
                    probe.beat();
                    return counted.getAsLong() > 0;
                });
            }
            double rate = sustained(rig, counted);
            report.add("changes with Debezium alone", Map.of("perSecond", Math.round(rate)));
            return rate;
        }
    }

    private double lockwatch(String name, Rig rig, String yaml, double bare, double share) {
        try (RunningLockwatch lockwatch = rig.watch(yaml)) {
            double rate = sustained(rig, new Usage(lockwatch)::changesApplied);
            Sample lag = lagMillis(rig, lockwatch, rate / 2);
            report.add(
                    name,
                    Map.of(
                            "perSecond",
                            Math.round(rate),
                            "percentOfBare",
                            Math.round(100 * rate / bare),
                            "lagMillisAtHalf",
                            lag.summary()));
            report.check(rate > 0, name + ": changes arrive");
            report.target(rate >= share * bare, name + ": " + Math.round(100 * share) + "% of Debezium's rate");
            report.target(lag.quantile(0.99) < 100, name + ": p99 of the lag is under 100 ms");
            return rate;
        }
    }

    private static double sustained(Rig rig, LongSupplier counted) {
        try (Churn unused = new Churn(rig, ROWS, PER_TRANSACTION, new Backlog(counted))) {
            Clock.pause(WARM_UP);
            long before = counted.getAsLong();
            double seconds = Clock.secondsFor(() -> Clock.pause(MEASURED));
            return (counted.getAsLong() - before) / seconds;
        }
    }

    /** From the commit of one more lock's heartbeat until the API shows it. */
    private static Sample lagMillis(Rig rig, RunningLockwatch lockwatch, double rate) {
        List<Double> lags = new ArrayList<>();
        Clock.pause(Duration.ofSeconds(2));
        try (Churn unused = Churn.atRate(rig, ROWS, 100, rate);
                Probe probe = new Probe(rig)) {
            for (int i = 0; i < 300; i++) {
                Instant stamp = probe.beat();
                long start = System.nanoTime();
                while (Clock.secondsSince(start) < 10
                        && Instant.parse(lockwatch
                                        .get("/api/v1/sources/prod/locks/" + (ROWS + 1))
                                        .at("/lock/lastHeartbeat")
                                        .asText())
                                .isBefore(stamp)) {
                    Clock.pause(Duration.ofMillis(4));
                }
                lags.add(1_000 * Clock.secondsSince(start));
                Clock.pause(Duration.ofMillis(15));
            }
        }
        return new Sample(lags);
    }

    /** Sends that lock's heartbeats. It keeps its connection, since a login costs more than what is being timed. */
    private record Probe(Connection connection) implements AutoCloseable {
        Probe(Rig rig) {
            this(LabException.call(
                    "Cannot reach the database", () -> rig.mysql().connect()));
        }

        Instant beat() {
            long now = System.currentTimeMillis();
            LabException.run("Cannot send a heartbeat", () -> {
                try (Statement statement = connection.createStatement()) {
                    statement.execute("UPDATE hive.HIVE_LOCKS SET HL_LAST_HEARTBEAT = " + now
                            + " WHERE HL_LOCK_EXT_ID = " + (ROWS + 1));
                }
            });
            return Instant.ofEpochMilli(now);
        }

        @Override
        public void close() {
            LabException.run("Cannot close a connection", connection::close);
        }
    }
}
