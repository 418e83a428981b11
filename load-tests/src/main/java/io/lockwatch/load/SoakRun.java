package io.lockwatch.load;

import io.lockwatch.events.PodName;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.standin.StandIn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Pods, signed locks and incidents come and go, for well over the hour that some state is kept. Nothing but the journal may grow. */
record SoakRun(Lab lab, Pods pods, Report report) {
    private static final int ROWS = 10_000;
    private static final int CHANGES_PER_SECOND = 200;
    private static final int SAMPLES = 18;
    private static final Duration BETWEEN_SAMPLES = Duration.ofMinutes(5);
    private static final Duration BETWEEN_WRITERS = Duration.ofSeconds(1);

    /** A writer stays this many turns after its end, which is long enough for a suspect to be paged. */
    private static final int TURNS_KEPT = 10;

    private record Writer(LabPod pod, long lock) {}

    void run() {
        String namespace = pods.start(100).namespace();
        try (Rig rig = new Rig(lab);
                StandIn webhook = StandIn.webhook()) {
            rig.fill(ROWS);
            try (RunningLockwatch lockwatch = rig.watch(pods.watching(namespace)
                            + "alerts: {receivers: {hook: {webhook: {url: '" + webhook.url() + "'}}}}\n");
                    Churn unused = Churn.atRate(rig, ROWS, 20, CHANGES_PER_SECOND)) {
                Map<String, List<Double>> series = new TreeMap<>();
                Deque<Writer> writers = new ArrayDeque<>();
                long number = 0;
                for (int sample = 0; sample < SAMPLES; sample++) {
                    for (long start = System.nanoTime();
                            Clock.secondsSince(start) < BETWEEN_SAMPLES.toSeconds();
                            number++) {
                        turn(rig, namespace, number, writers);
                    }
                    measure(lockwatch)
                            .forEach((name, value) -> series.computeIfAbsent(name, key -> new ArrayList<>())
                                    .add(Sample.rounded(value)));
                    report.add("soak, every five minutes", Map.copyOf(series));
                }
                report.add(
                        "soak",
                        Map.of("writers", number, "pages", webhook.accepted().size()));
                series.remove("journalMegabytes");
                series.forEach((name, values) -> report.target(
                        Collections.max(values.subList(SAMPLES - 5, SAMPLES))
                                <= 1.1 * Collections.max(values.subList(0, SAMPLES - 5)),
                        name + " grows by under 10% in the last 25 minutes"));
                report.check(lockwatch.source().path("locks").asInt() >= ROWS, "the soak ends with every live lock");
            }
        }
    }

    /** Two of three writers are killed, and their locks released. The third is force-deleted, and paged until its lock goes. */
    private void turn(Rig rig, String namespace, long number, Deque<Writer> writers) {
        String host = "writer-" + number;
        Instant started = Instant.now().minusSeconds(60);
        LabPod pod = lab.kubernetes()
                .createPod(new PodName(namespace, host), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", started));
        long lock = Rig.FIRST_DOOMED + number;
        String signature = " lw1 i=1.10.1 p=1 s="
                + Long.toString(started.plusSeconds(5).toEpochMilli(), Character.MAX_RADIX) + " j=job" + number;
        rig.insert(List.of(Rig.row(lock, host, host, true).replace("')", signature + "')")));
        Clock.pause(BETWEEN_WRITERS);
        if (number % 3 == 0) {
            pod.forceDelete();
        } else {
            pod.report(ContainerReport.oomKilled("main", started, Instant.now()));
        }
        writers.addLast(new Writer(pod, lock));
        if (writers.size() > TURNS_KEPT) {
            Writer oldest = writers.removeFirst();
            if ((oldest.lock() - Rig.FIRST_DOOMED) % 3 == 0) {
                rig.mysql().execute("DELETE FROM hive.HIVE_LOCKS WHERE HL_LOCK_EXT_ID = " + oldest.lock());
            } else {
                oldest.pod().forceDelete();
            }
        }
    }

    private static Map<String, Double> measure(RunningLockwatch lockwatch) {
        Usage usage = new Usage(lockwatch);
        double journal = megabytesIn(lockwatch.stateDir().resolve("journal"));
        double pods = lockwatch.stateDir().resolve("pods.json").toFile().length() / 1e6;
        return Map.of(
                "megabytes",
                (double) usage.megabytes(),
                "heapMegabytesAfterCollection",
                usage.metric("jvm_gc_live_data_size_bytes") / 1e6,
                "threads",
                usage.metric("jvm_threads_live_threads"),
                "filesAndSockets",
                usage.metric("process_files_open_files"),
                "journalMegabytes",
                journal,
                "podsMegabytes",
                pods,
                "otherStateMegabytes",
                megabytesIn(lockwatch.stateDir()) - journal - pods);
    }

    private static double megabytesIn(Path folder) {
        return LabException.call("Cannot list " + folder, () -> {
            try (Stream<Path> files = Files.walk(folder)) {
                return files.mapToLong(file -> file.toFile().length()).sum() / 1e6;
            }
        });
    }
}
