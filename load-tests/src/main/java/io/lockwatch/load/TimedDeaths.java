package io.lockwatch.load;

import io.lockwatch.lab.LabPod;
import java.time.Duration;
import java.util.Map;

/** Gives each pod a lock, lets the locks age, and then ends the pods one after the other. */
record TimedDeaths(Pods pods, Report report, Duration age, Duration between) {
    void run(String name, Rig rig, Pods.Group doomed) {
        try (Stopwatch stopwatch = new Stopwatch(rig.mysql(), Rig.FIRST_DOOMED, Duration.ofMillis(10))) {
            Map<LabPod, Long> locks = rig.lockFor(doomed);
            Clock.pause(age);
            locks.forEach((pod, lock) -> {
                pods.reportKilled(pod);
                stopwatch.start(lock);
                Clock.pause(between);
            });
            Sample seconds = stopwatch.awaitAll();
            report.add(name, Map.of("seconds", seconds.summary()));
            report.target(seconds.quantile(0.99) <= 2.3, name + ": p99 is at most 2.3 s");
        }
    }
}
