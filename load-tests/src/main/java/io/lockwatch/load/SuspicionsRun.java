package io.lockwatch.load;

import io.lockwatch.events.Certainty;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.node.PodWriter;
import io.lockwatch.lab.process.Await;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Suspects a living writer again and again, by force-deleting a pod of its name while it holds its lock. */
record SuspicionsRun(Lab lab, Report report) {
    private static final PodName POD = new PodName(Site.NAMESPACE, "suspect");
    private static final int PER_TABLE = 20;

    void run(int count) {
        lab.kubernetes().createNamespace(Site.NAMESPACE, Map.of());
        Rig.admitLockwatch(lab.mysql());
        try (IcebergWriter suspect =
                        new IcebergWriter(lab.workspace(), lab.metastore(), POD.name(), PodWriter.USUAL_HEARTBEAT);
                IcebergWriter other = new IcebergWriter(
                        lab.workspace(),
                        new IcebergWriter.Setup(lab.metastore(), "other", PodWriter.USUAL_HEARTBEAT).withJar())) {
            round("no fence", false, count, suspect, other);
            Site.installFence(lab);
            round("fence", true, count, suspect, other);
        }
    }

    private void round(String name, boolean fenced, int count, IcebergWriter suspect, IcebergWriter other) {
        int lost = 0;
        int unreadable = 0;
        try (Site site = new Site(lab)) {
            for (int done = 0; done < count; done += PER_TABLE) {
                String table = Site.LISTED + "." + name.replace(' ', '_') + done;
                other.createTable(table, List.of("commit.retry.num-retries=200", "commit.retry.min-wait-ms=10"));
                Set<String> missing = new HashSet<>();
                for (int i = done; i < Math.min(count, done + PER_TABLE); i++) {
                    missing.addAll(suspectOnce(site.lockwatch(), fenced, table, i, suspect, other));
                }
                List<String> commits = other.commitsOf(table);
                unreadable += commits.get(0).startsWith("failed") ? 1 : 0;
                commits.forEach(missing::remove);
                lost += missing.size();
            }
            long released = site.lockwatch().events().stream()
                    .filter(event -> event.is(EventType.RELEASE_DONE))
                    .count();
            report.add(
                    name,
                    Map.of(
                            "suspicions",
                            count,
                            "released",
                            released,
                            "commitsLost",
                            lost,
                            "tablesUnreadable",
                            unreadable,
                            "staleSwapsRefused",
                            site.lockwatch().source().at("/fence/refused").asLong()));
            report.check(lost == 0 && unreadable == 0, name + ": no commit is lost, and every table can be read");
            report.check(
                    released == (fenced ? count : 0),
                    name + ": a suspect's lock goes behind the fence, and only there");
        }
    }

    /** Returns the labels of the two commits. Every other time, the suspect wakes at once and races the other writer. */
    private List<String> suspectOnce(
            RunningLockwatch lockwatch,
            boolean fenced,
            String table,
            int number,
            IcebergWriter suspect,
            IcebergWriter other) {
        LabPod pod = lab.kubernetes()
                .createPod(POD, List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", Instant.now()));
        suspect.beginAppendAndHoldLock(table, "suspect" + number);
        other.beginAppend(table, "other" + number);
        String lock = lockwatch
                .awaitLock(
                        "the holder alive, and a waiter",
                        seen -> seen.waiters() > 0 && seen.holder().liveness() == Liveness.ALIVE)
                .id();
        pod.forceDelete();
        Await.until(
                "the holder is suspected",
                () -> lockwatch.locks().stream()
                        .noneMatch(
                                seen -> seen.id().equals(lock) && (fenced || seen.certainty() != Certainty.SUSPICION)));
        if (fenced && number % 2 == 0) {
            other.awaitCommit();
            suspect.finishAppend();
        } else {
            suspect.finishAppend();
            other.awaitCommit();
        }
        return List.of("suspect" + number, "other" + number);
    }
}
