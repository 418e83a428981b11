package io.lockwatch.load;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Releases and memory with many pods, many rows and many changes. */
record ScaleRun(Lab lab, Pods pods, Report report) {
    private static final int ROWS = 100_000;
    private static final int CHANGES_PER_SECOND = 2_000;
    private static final int CHANGES_PER_TRANSACTION = 20;

    void underLoad() {
        pods.startCrowd();
        try (Rig rig = new Rig(lab)) {
            underLoad("at scale, in process", rig, "");
            underLoad("at scale, through Kafka", rig, rig.throughKafka());
        }
    }

    private void underLoad(String name, Rig rig, String yaml) {
        // Over half a minute, so that one of the routine reads falls among them.
        TimedDeaths deaths = new TimedDeaths(pods, report, Duration.ofSeconds(20), Duration.ofMillis(330));
        Pods.Group early = pods.start(100);
        Pods.Group late = pods.start(100);
        rig.fill(ROWS);
        try (RunningLockwatch lockwatch =
                        rig.watch(pods.watching(Pods.FEW, Pods.MORE, early.namespace(), late.namespace()) + yaml);
                Churn churn = Churn.atRate(rig, ROWS, CHANGES_PER_TRANSACTION, CHANGES_PER_SECOND)) {
            deaths.run(name + ", just started", rig, early);
            deaths.run(name + ", a minute later", rig, late);
            long peak = new Usage(lockwatch).peakMegabytes();
            report.add(name, Map.of("peakMegabytes", peak, "changesPerSecond", Math.round(churn.rate())));
            report.check(
                    rig.mysql().column("SELECT COUNT(*) FROM hive.HIVE_LOCKS").equals(List.of(Integer.toString(ROWS))),
                    name + ": every live lock is kept");
            report.target(peak <= 600, name + ": at most 600 MB");
        }
    }
}
