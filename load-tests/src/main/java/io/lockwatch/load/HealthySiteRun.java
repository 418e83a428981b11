package io.lockwatch.load;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.Finished;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.node.PodWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writers on the real node commit, are restarted one after the other, and pause under their locks, beside {@link HiveSessions}. Nobody may be paged. */
record HealthySiteRun(Lab lab, Report report) {
    private static final String FENCED = Site.LISTED + ".fenced";
    private static final String UNFENCED = Site.LISTED + ".exempt";
    private static final Duration TICK = Duration.ofSeconds(4);
    private static final Duration PAUSE = Duration.ofSeconds(8);
    private static final int TICKS_PER_UPSET = 7;

    void run(Duration length) {
        lab.node().createNamespace(Site.NAMESPACE, Map.of());
        Rig.admitLockwatch(lab.mysql());
        Site.installFence(lab);
        List<PodWriter> writers = IntStream.range(0, 4)
                .mapToObj(i -> new PodWriter(
                        lab,
                        new PodName(Site.NAMESPACE, "writer-" + i),
                        "flink-main-container",
                        PodWriter.USUAL_HEARTBEAT))
                .toList();
        writers.subList(0, 2).forEach(PodWriter::withJar);
        try (IcebergWriter reader =
                new IcebergWriter(lab.workspace(), lab.metastore(), "reader", PodWriter.USUAL_HEARTBEAT)) {
            reader.createTable(FENCED);
            reader.createTable(UNFENCED);
            Finished.run(
                    lab.workspace(),
                    Map.of(),
                    "fence",
                    "exempt",
                    UNFENCED,
                    "--url",
                    lab.mysql().url("hive"),
                    "--user",
                    "root");
            writers.forEach(writer -> writer.start(manifest -> {}).awaitReady());
            try (Site site = new Site(lab)) {
                Instant end = Instant.now().plus(length);
                HiveSessions sessions = new HiveSessions(lab.metastore(), end);
                int upsets = work(writers, end);
                report.add("beside them", sessions.finish());
                report.check(
                        !site.lockwatch()
                                .get("/api/v1/why?table=" + FENCED)
                                .findValuesAsText("result")
                                .contains("unknown"),
                        "lockwatch looks for every obstruction");
                List<Event> events = site.lockwatch().events();
                report.add(
                        "healthy site",
                        Map.of(
                                "minutes", length.toMinutes(),
                                "restarts", (upsets + 1) / 2,
                                "pauses", upsets / 2,
                                "commits",
                                        reader.commitsOf(FENCED).size()
                                                + reader.commitsOf(UNFENCED).size(),
                                "exempt", site.lockwatch().source().at("/fence/exempt"),
                                "releases",
                                        events.stream()
                                                .filter(event -> event.is(EventType.RELEASE_DONE))
                                                .count(),
                                "pages", site.pages().size()));
                report.check(site.pages().isEmpty(), "nobody is paged, not: " + site.pages());
                report.check(events.stream().noneMatch(event -> event.is(EventType.COMMIT_LOST)), "no commit is lost");
            }
        }
    }

    /** Returns how many restarts and pauses there were. They take turns. */
    private static int work(List<PodWriter> writers, Instant end) {
        int upsets = 0;
        for (int tick = 1; Instant.now().isBefore(end); tick++) {
            for (int i = 0; i < writers.size(); i++) {
                writers.get(i).send("append " + tableOf(i) + " t" + tick + "w" + i);
            }
            Clock.pause(TICK);
            if (tick % TICKS_PER_UPSET == 0) {
                int chosen = upsets / 2 % writers.size();
                if (upsets++ % 2 == 0) {
                    writers.get(chosen).pod().delete();
                    writers.get(chosen).start(manifest -> {}).process();
                } else {
                    pauseUnderLock(writers, chosen, "p" + tick);
                }
            }
        }
        return upsets;
    }

    private static void pauseUnderLock(List<PodWriter> writers, int chosen, String label) {
        PodWriter sleeper = writers.get(chosen);
        sleeper.send("hold " + tableOf(chosen) + " " + label);
        sleeper.skipAnswersUntil("holding");
        sleeper.freeze();
        writers.get((chosen + 2) % writers.size()).send("append " + tableOf(chosen) + " behind-" + label);
        Clock.pause(PAUSE);
        sleeper.thaw();
        sleeper.finishAppend();
    }

    private static String tableOf(int writer) {
        return writer % 2 == 0 ? FENCED : UNFENCED;
    }
}
