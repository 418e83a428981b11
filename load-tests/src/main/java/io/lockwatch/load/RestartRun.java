package io.lockwatch.load;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** What ten times as much stored state costs a start. */
record RestartRun(Lab lab, Pods pods, Report report) {
    private static final int EVENTS_PER_FILE = 4_000;

    void run() {
        pods.startCrowd();
        try (Rig rig = new Rig(lab)) {
            compare("events in the journal", 100_000, count -> withJournal(rig, count));
            compare("open incidents", 1_000, count -> {
                rig.fill(count);
                rig.mysql().execute("UPDATE hive.HIVE_LOCKS SET HL_LAST_HEARTBEAT = HL_LAST_HEARTBEAT - 600000");
                RunningLockwatch lockwatch = rig.watch("");
                Await.until("all are reported", () -> lockwatch.events().size() >= count);
                return lockwatch;
            });
            compare("hosts with stored evidence", Pods.CROWD / 10, count -> {
                rig.fill(Pods.CROWD);
                RunningLockwatch lockwatch =
                        rig.watch(count < Pods.CROWD ? pods.watching(Pods.FEW) : pods.watching(Pods.FEW, Pods.MORE));
                // A service that is stopped in order stores what it has seen.
                lockwatch.process().signal("TERM");
                lockwatch.process().awaitExit();
                return lockwatch;
            });
        }
    }

    /** The function leaves a lockwatch whose state has that many. */
    private void compare(String what, int few, IntFunction<RunningLockwatch> setUp) {
        List<Double> seconds = new ArrayList<>();
        List<Long> megabytes = new ArrayList<>();
        for (int count : List.of(few, 10 * few)) {
            try (RunningLockwatch lockwatch = setUp.apply(count)) {
                seconds.add(
                        Sample.rounded(Clock.secondsFor(3, lockwatch::restart).quantile(0.5)));
                megabytes.add(new Usage(lockwatch).megabytes());
            }
        }
        report.add(few + " and " + 10 * few + " " + what, Map.of("secondsToReady", seconds, "megabytes", megabytes));
        report.target(seconds.get(1) <= 2 * seconds.get(0), "ten times the " + what + " at most double a start");
    }

    /** One real incident, again and again. The first start after that is like one after an upgrade, and is not timed. */
    private static RunningLockwatch withJournal(Rig rig, int count) {
        rig.fill(1);
        rig.mysql().execute("UPDATE hive.HIVE_LOCKS SET HL_LAST_HEARTBEAT = HL_LAST_HEARTBEAT - 600000");
        RunningLockwatch lockwatch = rig.watch("");
        Event detected = lockwatch.awaitEvent(EventType.ZOMBIE_DETECTED, "1");
        lockwatch.close();
        rig.fill(0);
        LabException.run("Cannot write the journal", () -> {
            FileUtils.cleanDirectory(lockwatch.stateDir().toFile());
            Path journal = Files.createDirectory(lockwatch.stateDir().resolve("journal"));
            String line = EventJson.mapper().writeValueAsString(detected);
            for (int first = 0; first < count; first += EVENTS_PER_FILE) {
                Files.write(
                        journal.resolve(idOf(detected, first) + ".jsonl"),
                        IntStream.range(first, first + EVENTS_PER_FILE)
                                .mapToObj(i -> line.replace(detected.id(), idOf(detected, i))
                                        .replace("zombie.detected", i % 2 == 0 ? "zombie.detected" : "zombie.cleared"))
                                .toList());
            }
        });
        lockwatch.restart();
        Await.until(
                "it has a checkpoint",
                () -> Files.exists(lockwatch.stateDir().resolve("delivery/checkpoint.json"))
                        && Files.exists(lockwatch.stateDir().resolve("delivery/lost-commits.json")));
        return lockwatch;
    }

    private static String idOf(Event first, int number) {
        return "%016x-00000000".formatted(Long.parseLong(first.id().substring(0, 16), 16) + number);
    }
}
