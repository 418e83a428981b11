package io.lockwatch.load;

import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.LabException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What a running lockwatch takes, from Linux and from its status. */
record Usage(RunningLockwatch lockwatch) {
    long megabytes() {
        return status("VmRSS") / 1_000;
    }

    long peakMegabytes() {
        return status("VmHWM") / 1_000;
    }

    double cpuSeconds() {
        return lockwatch
                        .process()
                        .process()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toMillis()
                / 1e3;
    }

    double percentOfACoreOver(Duration length) {
        double before = cpuSeconds();
        double seconds = Clock.secondsFor(() -> Clock.pause(length));
        return 100 * (cpuSeconds() - before) / seconds;
    }

    /** The sum over all the labels of one of its metrics. */
    double metric(String name) {
        return lockwatch
                .metrics()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    long changesApplied() {
        return lockwatch.get("/api/v1/status").at("/sources/0/changes").asLong();
    }

    /** In thousands of bytes. */
    private long status(String field) {
        Path file = Path.of("/proc", Long.toString(lockwatch.process().process().pid()), "status");
        return LabException.call("Cannot read " + file, () -> Files.readAllLines(file)).stream()
                        .filter(line -> line.startsWith(field))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                * 1_024
                / 1_000;
    }
}
