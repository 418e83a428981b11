package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockwatch.core.Row;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Incidents from public reports, rebuilt with made-up names, under the default policy but for {@code settle}. */
class PublicCasesIT {
    private static Tables tables;
    private static String namespace;
    private static RunningLockwatch lockwatch;

    @BeforeAll
    static void start() {
        tables = new Tables();
        namespace = Stack.newNamespace();
        lockwatch = Stack.run("mode: enforce\npolicy: {settle: 2s}\n" + tables.yaml()
                + Stack.watchingPods(LAB.kubernetes(), namespace));
    }

    @AfterAll
    static void stop() {
        lockwatch.close();
    }

    /** apache/iceberg 2301. */
    @Test
    void pagesForAnAbandonedLockOnATableThatWasNeverCreatedAndReleasesItWhenForced() {
        tables.insert(
                Row.lock(10, minutesAgo(60)).on("sales", "never"),
                Row.lock(11, minutesAgo(0)).on("sales", "never").waiting());

        Lock paged = judged(EventType.ZOMBIE_DETECTED, 10);
        lockwatch.post("/api/v1/sources/prod/locks/10/release", Map.of("reason", "its job is deleted", "force", true));

        assertThat(tuple(paged.verdict(), paged.action())).isEqualTo(tuple(Verdict.ABANDONED, Action.PAGE));
        assertThat(paged.blocking()).containsExactly("11");
        assertThat(tables.ids()).contains(11L).doesNotContain(10L);
    }

    /** apache/iceberg 15446. */
    @Test
    void keepsAndReportsPausedWritersLock() {
        LAB.kubernetes()
                .createPod(new PodName(namespace, "paused"), List.of("main"), manifest -> {})
                .report(ContainerReport.running("main", Instant.ofEpochMilli(minutesAgo(600))));
        tables.insert(Row.lock(29, minutesAgo(0)).on("probe").from("paused"));
        lockwatch.awaitLock(
                "the pod", lock -> lock.id().equals("29") && lock.holder().liveness() == Liveness.ALIVE);
        tables.insert(
                Row.lock(20, minutesAgo(300)).on("sales", "daily").from("paused"),
                Row.lock(21, minutesAgo(0)).on("sales", "daily").waiting());

        Lock reported = judged(EventType.ZOMBIE_DETECTED, 20);

        assertThat(tuple(reported.verdict(), reported.action(), reported.waiters()))
                .isEqualTo(tuple(Verdict.STALLED, Action.PAGE, 1));
        assertThat(tables.ids()).contains(20L, 21L);
    }

    /** apache/iceberg 14096, as far as settle covers it: the dead holder's call is given that long to land. */
    @Test
    void waitsForTheCallOfAHolderThatHasJustDied() {
        LabPod pod = LAB.kubernetes().createPod(new PodName(namespace, "dying"), List.of("main"), manifest -> {});
        tables.insert(Row.lock(30, Tables.ago(Duration.ofSeconds(30)))
                .on("sales", "late")
                .from("dying"));
        Instant reportedAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        pod.report(ContainerReport.oomKilled("main", reportedAt.minusSeconds(60), reportedAt.minusSeconds(20)));

        assertThat(lockwatch.awaitEvent(EventType.RELEASE_INTENDED, "30").time())
                .isAfterOrEqualTo(reportedAt.plusSeconds(2));
    }

    /** apache/iceberg-python 3121. */
    @Test
    void pagesOnlyForTheOldLockOfAHostThatNeverSendsHeartbeats() {
        tables.insert(
                Row.lock(40, minutesAgo(5_000))
                        .on("sales", "old")
                        .from("notebook")
                        .agent("Unknown"),
                Row.lock(41, minutesAgo(0)).on("sales", "new").from("notebook").agent("Unknown"));

        assertThat(judged(EventType.ZOMBIE_DETECTED, 40).action()).isEqualTo(Action.PAGE);

        assertThat(shown(41).verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(tables.ids()).contains(40L, 41L);
    }

    /** apache/hudi 3186. */
    @Test
    void removesStaleWaiterThatBlocksWithNoHolder() {
        tables.insert(
                Row.lock(76, minutesAgo(3)).on("sales", "hudi").waiting(),
                Row.lock(87, minutesAgo(0)).on("sales", "hudi").waiting());

        Lock released = judged(EventType.RELEASE_DONE, 76);

        assertThat(tuple(released.verdict(), released.blockedBy(), released.blocking()))
                .isEqualTo(tuple(Verdict.STALE_WAITER, null, List.of("87")));
        assertThat(tables.ids()).contains(87L).doesNotContain(76L);
    }

    /** trinodb/trino 11798. */
    @Test
    void judgesTransactionsLocksByTxnsAndDeletesNone() {
        tables.openTransaction(500, minutesAgo(120));
        tables.openTransaction(501, minutesAgo(0));
        tables.insert(
                Row.lock(50, 0).txn(500).on("sales", "acid").acquiredAt(minutesAgo(120)),
                Row.lock(51, 0).txn(501).on("sales", "acid").waiting());
        tables.sql("UPDATE HIVE_LOCKS SET HL_BLOCKEDBY_EXT_ID = 3 WHERE HL_LOCK_EXT_ID = 51");

        Lock fresh = shown(51);
        Lock silent = shown(50);

        assertThat(tuple(silent.verdict(), silent.action())).isEqualTo(tuple(Verdict.STALLED, Action.PAGE));
        assertThat(tuple(fresh.verdict(), fresh.blockedBy(), fresh.acquiredAt()))
                .isEqualTo(tuple(Verdict.HEALTHY, "50", null));
        assertThat(judged(EventType.ZOMBIE_DETECTED, 50).why()).endsWith("may have been an outage.");
        assertThat(tables.ids()).contains(50L, 51L);
    }

    /** trinodb/trino 8368. */
    @Test
    void reportsLongReadThatBlocksAWriter() {
        tables.openTransaction(600, minutesAgo(0));
        tables.insert(
                Row.lock(60, 0)
                        .txn(600)
                        .type("r")
                        .on("sales", "read")
                        .acquiredAt(minutesAgo(240))
                        .agent("20261208_031244_00042_abcde"),
                Row.lock(61, minutesAgo(0)).on("sales", "read").waiting());

        Lock reported = judged(EventType.ZOMBIE_DETECTED, 60);

        assertThat(tuple(
                        reported.verdict(), reported.action(), reported.holder().agent()))
                .isEqualTo(tuple(Verdict.LONG_HOLD, Action.PAGE, "20261208_031244_00042_abcde"));
    }

    private static Lock judged(EventType type, long id) {
        return lockwatch.awaitEvent(type, Long.toString(id)).data().lock();
    }

    private static Lock shown(long id) {
        return lockwatch.awaitLock("lock " + id, lock -> lock.id().equals(Long.toString(id)));
    }
}
