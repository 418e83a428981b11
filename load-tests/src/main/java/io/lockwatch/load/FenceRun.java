package io.lockwatch.load;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.commits.FenceLab;
import io.lockwatch.lab.commits.Race;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Workspace;
import io.lockwatch.lab.standin.StandIn;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The same writers on the same metastore, without the fence and with it. */
final class FenceRun {
    private static final String LOCK_FREE = "engine.hive.lock-enabled=false";
    private static final int COMMITS_PER_WRITER = 42;
    private static final int ROUNDS_UNFENCED = 1;
    private static final int ROUNDS_FENCED = 8;
    private static final int LOSSES_TIMED = 20;
    private static final int PAUSES = 5;

    private final Workspace workspace;
    private final Report report;
    private final FenceLab hive;

    FenceRun(Workspace workspace, Report report) {
        this.workspace = workspace;
        this.report = report;
        hive = new FenceLab(workspace);
    }

    void run() {
        try (StandIn pager = StandIn.pagerDuty();
                RunningLockwatch lockwatch = new RunningLockwatch(
                        workspace,
                        "mode: enforce\n" + hive.yaml("release-overdue: ['sales.*']")
                                + "alerts: {receivers: {oncall: {pagerduty: {routing-key: %s, url: '%s'}}}}"
                                        .formatted("k".repeat(32), pager.url()))) {
            lockwatch.awaitAuditing();
            timePages(pager);
            races(lockwatch, false, true);
            races(lockwatch, false, false);
            hive.installFence();
            races(lockwatch, true, true);
            races(lockwatch, true, false);
            pausedWriters();
        }
        new FenceCost(hive, report).run();
    }

    private void timePages(StandIn pager) {
        List<Duration> delays = new ArrayList<>();
        for (int i = 1; i <= LOSSES_TIMED; i++) {
            String table = hive.newTable();
            hive.writer(1).beginAppendAndHoldLock(table, "late");
            hive.mysql().execute("DELETE FROM hive.HIVE_LOCKS");
            hive.writer(0).append(table, "lost");
            Instant sent = Instant.now();
            hive.writer(1).finishAppend();
            delays.add(Duration.between(sent, pager.awaitAccepted(i).get(i - 1).at()));
        }
        report.add(
                "from sending the stale swap to the page, ms",
                Sample.ofMillis(delays).summary());
    }

    /** Each round has a new table, since a commit gets slower as its table's history grows. */
    private void races(RunningLockwatch lockwatch, boolean fenced, boolean lockFree) {
        String name = (lockFree ? "lock-free" : "locks deleted at random") + (fenced ? ", fenced" : ", no fence");
        List<Race> races = new ArrayList<>();
        Set<String> tables = new HashSet<>();
        for (int round = 0; round < (fenced ? ROUNDS_FENCED : ROUNDS_UNFENCED); round++) {
            String table = lockFree ? hive.newTable(LOCK_FREE) : hive.newTable();
            tables.add(table);
            races.add(
                    lockFree
                            ? hive.race(table, COMMITS_PER_WRITER)
                            : hive.raceWithoutSafeLocks(table, COMMITS_PER_WRITER, round));
            Report.progress(name + ": round " + (round + 1) + " is over");
        }
        Await.until("the stream has caught up", () -> lockwatch.locks().isEmpty());
        List<Event> events = lockwatch.events().stream()
                .filter(event -> event.is(EventType.COMMIT_LOST) && tables.contains(event.subject()))
                .toList();
        Set<String> named = events.parallelStream()
                .flatMap(event -> hive.labelsLostIn(event).stream())
                .collect(Collectors.toSet());
        List<String> lost = races.stream().flatMap(race -> race.lost().stream()).toList();
        int duplicated = races.stream().mapToInt(Race::duplicated).sum();
        report.add(
                name,
                Map.of(
                        "acknowledged",
                                races.stream()
                                        .mapToInt(race -> race.acknowledged().size())
                                        .sum(),
                        "failed", races.stream().mapToInt(Race::failed).sum(),
                        "lost", lost.size(),
                        "lostAndNamedByTheAudit",
                                lost.stream().filter(named::contains).count(),
                        "events", events.size(),
                        "duplicated", duplicated));
        report.check(named.containsAll(lost), name + ": every loss is reported");
        report.check(
                fenced == lost.isEmpty() && fenced == events.isEmpty(),
                name + ": commits are lost without the fence, and only then");
        report.check(duplicated == 0, name + ": no commit is duplicated");
    }

    /** With the default fenced-hold, and Iceberg's default pauses between a waiter's checks. */
    private void pausedWriters() {
        List<Duration> waits = new ArrayList<>();
        for (int i = 0; i < PAUSES; i++) {
            String table = hive.newTable();
            hive.writer(1).beginAppendAndHoldLock(table, "paused");
            hive.writer(1).freeze();
            Instant start = Instant.now();
            hive.writer(0).append(table, "waiting");
            waits.add(Duration.between(start, Instant.now()));
            hive.writer(1).thaw();
            hive.writer(1).finishAppend();
            report.check(
                    hive.writer(0).commitsOf(table).equals(List.of("seed", "waiting", "paused")),
                    "both commits are in the table after a pause");
        }
        report.add("a commit behind a paused writer, ms", Sample.ofMillis(waits).summary());
    }
}
