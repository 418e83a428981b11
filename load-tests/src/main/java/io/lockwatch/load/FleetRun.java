package io.lockwatch.load;

import io.lockwatch.lab.ApiServer;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.Tripwire;
import io.lockwatch.lab.flink.FlinkApplication;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One lockwatch and two clusters, with Flink, Trino and PyIceberg all writing to one table. Each suffers its mishaps under
 * its lock while another waits, and in the end the table must hold every acknowledged row exactly once.
 */
final class FleetRun {
    private static final String TABLE = Site.LISTED + ".numbers";

    /** Longer than its timeout and one of its rounds. */
    private static final int HOUSEKEEPERS_SECONDS = 400;

    /** An insert whose swap is held back. */
    private record Stopped(ClientWriter.Insert insert, Tripwire.Stop stop) {}

    private final Lab lab;
    private final Report report;
    private final FlinkApplication flink;
    private final ApiServer secondCluster;
    private final Ledger ledger = new Ledger(TABLE);
    private int pods;

    private FleetRun(Lab lab, Report report, FlinkApplication flink, ApiServer secondCluster) {
        this.lab = lab;
        this.report = report;
        this.flink = flink;
        this.secondCluster = secondCluster;
    }

    static void run(Lab lab, Report report) {
        lab.node().createNamespace(Site.NAMESPACE, Map.of());
        Rig.admitLockwatch(lab.mysql());
        lab.metastore().createDatabase(Site.LISTED);
        try (FlinkApplication flink = new FlinkApplication(lab, Site.NAMESPACE, TABLE)) {
            new FleetRun(lab, report, flink, Site.secondCluster(lab)).run();
        }
    }

    private void run() {
        ClientWriter<Host.Pod> trino = start(Client.TRINO);
        ClientWriter<Host.Pod> python = start(Client.PYICEBERG);
        flink.stallNextCommit().deliver();
        try (Site site = new Site(lab, secondCluster)) {
            hangUnfenced("trino", trino, site);
            hangUnfenced("pyiceberg", python, site);
            killFlink("with no fence", trino, 3);
        }
        Site.installFence(lab);
        try (Site site = new Site(lab, secondCluster)) {
            freezeFlink(trino);
            killFlink("behind the fence", trino, 1);
            sufferAll(Client.TRINO, trino);
            sufferAll(Client.PYICEBERG, python);
            checkRows();
            report.add("fence", Map.of("status", site.lockwatch().source().path("fence")));
        }
        killFlinkBesideTheHousekeeper();
    }

    /** The baseline, with no lockwatch. */
    private void killFlinkBesideTheHousekeeper() {
        HiveMetastore.Setup setup = new HiveMetastore.Setup(HiveRelease.V4_0_0, lab.mysql(), "hive");
        try (HiveMetastore unused = new HiveMetastore(lab.workspace(), setup.with(PeersRun.HOUSEKEEPER));
                ClientWriter<Host.Pod> trino = start(Client.TRINO)) {
            Tripwire.Stop stop = flink.stallNextCommit();
            ClientWriter.Insert waiting = ledger.beginInsert(trino);
            HeldLock lock = lockWithWaiter();
            flink.kill(lock.host());
            long killedAt = System.nanoTime();
            stop.lose();
            while (waiting.answer().isEmpty() && Clock.secondsSince(killedAt) < HOUSEKEEPERS_SECONDS) {
                Clock.pause(Duration.ofMillis(100));
            }
            report.add(
                    "flink is killed beside the housekeeper",
                    Map.of(
                            "seconds",
                            Sample.rounded(Clock.secondsSince(killedAt)),
                            "trinoAnswers",
                            waiting.answer().orElse("nothing")));
        }
    }

    /** Trino runs beside Flink on the real node, and PyIceberg in the second cluster. */
    private ClientWriter<Host.Pod> start(Client client) {
        String name = client.word() + "-pod" + ++pods;
        Host.Pod host = client == Client.TRINO
                ? new NodeHost(lab.node(), name)
                : new ReportedHost(lab.workspace(), secondCluster, name);
        return new ClientWriter<>(lab.workspace(), lab.metastore(), client, host);
    }

    private void hangUnfenced(String who, ClientWriter<Host.Pod> writer, Site site) {
        Stopped stopped = stopAtSwap(writer);
        HeldLock lock = lockWithWaiter();
        Signals.freeze(writer.host().process());
        StandIn.Post page = Await.value(
                "somebody is paged",
                () -> site.pages().stream()
                        .filter(post -> post.json().at("/data/lock/id").asText().equals(Long.toString(lock.id())))
                        .findFirst());
        record(who + " hangs with no fence: paged", lock.acquiredAt(), page.at(), 32);
        report.check(lock.isThere(lab.mysql()), who + " keeps its lock with no fence");
        Signals.thaw(writer.host().process());
        stopped.stop().deliver();
        report.check(stopped.insert().isAcknowledged(), who + " commits after its pause");
    }

    private void freezeFlink(ClientWriter<Host.Pod> waiter) {
        Tripwire.Stop stop = flink.stallNextCommit();
        ClientWriter.Insert waiting = ledger.beginInsert(waiter);
        HeldLock lock = lockWithWaiter();
        ProcessHandle taskManager = flink.process(lock.host());
        Signals.freeze(taskManager);
        awaitFreed("flink is frozen", lock, lock.acquiredAt(), 16);
        report.check(waiting.isAcknowledged(), "Trino commits behind a frozen Flink");
        Signals.thaw(taskManager);
        stop.deliver();
    }

    private void killFlink(String how, ClientWriter<Host.Pod> waiter, int target) {
        Tripwire.Stop stop = flink.stallNextCommit();
        ClientWriter.Insert waiting = ledger.beginInsert(waiter);
        HeldLock lock = lockWithWaiter();
        flink.kill(lock.host());
        Instant killedAt = Instant.now();
        awaitFreed("flink is killed " + how, lock, killedAt, target);
        report.check(waiting.isAcknowledged(), "Trino commits behind a dead Flink");
        report.add(
                "flink is killed " + how + ": Trino has committed",
                Map.of("seconds", Duration.between(killedAt, Instant.now()).toMillis() / 1e3));
        stop.lose();
        awaitFlinkCommit();
    }

    private void sufferAll(Client client, ClientWriter<Host.Pod> first) {
        try (first) {
            freeze(client.word(), first);
            loseUnlock(client.word(), first);
            stopAtSwap(first);
            HeldLock lock = lockWithWaiter();
            first.host().kill();
            awaitFreed(client.word() + " is killed", lock, Instant.now(), 1);
        }
        try (ClientWriter<Host.Pod> second = start(client)) {
            stopAtSwap(second);
            HeldLock lock = lockWithWaiter();
            Instant deletedAt = Instant.now();
            second.host().forceDelete();
            awaitFreed(client.word() + " is force-deleted", lock, deletedAt, 2);
        }
    }

    private void freeze(String who, ClientWriter<Host.Pod> writer) {
        Stopped stopped = stopAtSwap(writer);
        HeldLock lock = lockWithWaiter();
        Signals.freeze(writer.host().process());
        awaitFreed(who + " is frozen", lock, lock.acquiredAt(), 16);
        awaitFlinkCommit();
        Signals.thaw(writer.host().process());
        stopped.stop().deliver();
        report.check(!stopped.insert().isAcknowledged(), "the stale swap of " + who + " is refused");
    }

    private void loseUnlock(String who, ClientWriter<Host.Pod> writer) {
        Stopped stopped = stopAtSwap(writer);
        HeldLock lock = lockWithWaiter();
        writer.tripwire().loseUnlocks(true);
        stopped.stop().deliver();
        awaitFreed(who + " loses its unlock", lock, lock.acquiredAt(), 16);
        writer.tripwire().loseUnlocks(false);
        Report.progress(who + " answers: " + stopped.insert().outcome());
    }

    /** Flink's next lock request waits meanwhile: PyIceberg does not retry after a conflict, and could starve. */
    private Stopped stopAtSwap(ClientWriter<Host.Pod> writer) {
        Tripwire.Stop flinksRequest = flink.stopAt(Tripwire.Message.LOCK);
        Tripwire.Stop swap = writer.tripwire().stopNext(Tripwire.Message.SWAP);
        ClientWriter.Insert insert = ledger.beginInsert(writer);
        swap.await();
        flinksRequest.deliver();
        return new Stopped(insert, swap);
    }

    private HeldLock lockWithWaiter() {
        HeldLock lock = HeldLock.on(lab.mysql(), TABLE);
        lock.awaitWaiter(lab.mysql());
        return lock;
    }

    private void awaitFreed(String mishap, HeldLock lock, Instant from, int target) {
        Await.until("the table is free after " + mishap, Duration.ofMillis(20), () -> !lock.isThere(lab.mysql()));
        record(mishap + ": freed", from, Instant.now(), target);
    }

    private void record(String what, Instant from, Instant until, int target) {
        double seconds = Duration.between(from, until).toMillis() / 1e3;
        report.add(what, Map.of("seconds", seconds, "target", target));
        report.target(seconds <= target, what + " within " + target + " s");
    }

    /** The first of two swaps has been answered once the second is sent. */
    private void awaitFlinkCommit() {
        flink.stallNextCommit().deliver();
        flink.stallNextCommit().deliver();
    }

    /** Flink counts up from 0, so a commit of its own that was lost leaves a gap. The ledger's ids are negative. */
    private void checkRows() {
        awaitFlinkCommit();
        List<Long> rows = flink.readTable();
        List<Long> flinks = rows.stream().filter(id -> id >= 0).toList();
        List<Long> acknowledged = ledger.acknowledged();
        report.check(rows.stream().distinct().count() == rows.size(), "no row is there twice");
        report.check(
                !flinks.isEmpty() && flinks.get(flinks.size() - 1) == flinks.size() - 1,
                "none of Flink's rows is missing");
        report.check(rows.containsAll(acknowledged), "every insert that Trino or PyIceberg acknowledged is there");
        report.add(
                "rows",
                Map.of(
                        "ofFlink",
                        flinks.size(),
                        "ofTheOthers",
                        rows.size() - flinks.size(),
                        "acknowledgedByTheOthers",
                        acknowledged.size()));
    }
}
