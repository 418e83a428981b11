package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.release.Mode;
import io.lockwatch.core.release.Role;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Withheld;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WithholdingTest {
    private final World world = new World();
    private final long longAgo = world.now() - HOUR;
    private Replica replica = new Replica(world, Replica.ENFORCE);

    @BeforeEach
    void abandonALock() {
        world.put(Row.lock(1, longAgo));
    }

    @Test
    void observeModeReportsOnceAndChangesNothing() {
        replica = new Replica(world, Replica.rules(Mode.OBSERVE, Policies.ABANDONING));

        assertWithheld(Withheld.OBSERVE_MODE);
        assertThat(replica.story()).containsExactly("zombie.detected", "release.withheld");
    }

    @ParameterizedTest
    @CsvSource({
        "finance.*, finance, pay",
        "FINANCE.Pay, finance, pay",
        "finance, finance, pay",
        "*.p?y, finance, pay",
        "finance.pay, finance,"
    })
    void keepsLockThatTouchesAProtectedTable(String pattern, String db, String table) {
        replica = new Replica(world, Replica.rules(Mode.ENFORCE, Policies.ABANDONING, pattern));
        world.put(Row.lock(1, longAgo), Row.lock(1, longAgo).part(2).on(db, table));
        world.put(Row.lock(2, longAgo).on("finance_old", "orders"));

        assertWithheld(Withheld.PROTECTED);
        assertThat(world.locks).containsOnlyKeys(1L);
    }

    @Test
    void keepsLockWhilePodsCannotBeSeenButStillRemovesStaleWaiters() {
        world.put(Row.lock(2, longAgo).waiting());
        replica.witness().goBlind();

        assertWithheld(Withheld.BLIND);
        assertThat(world.locks).containsOnlyKeys(1L);
        assertThat(replica.story()).containsOnlyOnce("source.blind");

        replica.witness().seeAgain();
        assertReleasedAtOnce();
        assertThat(replica.story()).containsOnlyOnce("source.recovered");
    }

    @Test
    void keepsDeadHoldersLockWhileANamesakeCouldHaveStartedUnseen() {
        replica.seeWriterDie();
        replica.witness().goBlind();

        assertWithheld(Withheld.BLIND);
    }

    @Test
    void keepsLockWhilePaused() {
        replica.paused = true;
        assertWithheld(Withheld.PAUSED);

        replica.paused = false;
        assertReleasedAtOnce();
    }

    @Test
    void withheldWaiterIsReportedAgainWhenItBecomesTheRoot() {
        replica.paused = true;
        world.put(Row.lock(2, longAgo).waiting());
        replica.runFor(MINUTE);

        world.locks.remove(1L);
        replica.runFor(MINUTE);

        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.ZOMBIE_DETECTED)
                        && event.data().lock().id().equals("2"))
                .extracting(event -> event.data().queuesBehindAnother())
                .containsExactly(true, false);
    }

    @Test
    void keepsLockOnReadReplica() {
        world.readOnly = true;
        assertWithheld(Withheld.READ_REPLICA);
    }

    @Test
    void keepsLockWhenHeartbeatsMayBeShifted() {
        world.mayBeShifted = true;
        assertWithheld(Withheld.CLOCK_SHIFT);
    }

    @Test
    void keepsLockWhileMetastoreIsDown() {
        world.thriftDown = true;
        assertWithheld(Withheld.METASTORE_DOWN);
    }

    @Test
    void followerNeitherReleasesNorReportsUntilItLeads() {
        replica.role = Role.FOLLOWER;
        replica.witness().goBlind();
        replica.runFor(0);
        replica.witness().seeAgain();
        assertWithheld(Withheld.NOT_LEADER);
        assertThat(replica.journal).isEmpty();

        replica.role = Role.LEADER;
        assertReleasedAtOnce();
    }

    @Test
    void replicaWithoutRedisReportsButDoesNotRelease() {
        replica.role = Role.UNSURE;

        assertWithheld(Withheld.NOT_LEADER);
        assertThat(replica.story()).containsExactly("zombie.detected", "release.withheld");
    }

    @Test
    void neverDeletesATransactionsLock() {
        world.cannotAbort = true;
        world.locks.clear();
        replica.runFor(HOUR);
        world.open(7, longAgo, 0);
        world.put(Row.lock(1, 0).txn(7));

        assertWithheld(Withheld.NEEDS_THRIFT);
        assertThat(replica.journal.get(0).data().transaction().locks()).containsExactly("1");
    }

    @Test
    void budgetLimitsUnprovenReleasesButNotProvenOnes() {
        LongStream.rangeClosed(1, 25)
                .forEach(id -> world.put(Row.lock(id, longAgo).from("gone")));
        LongStream.rangeClosed(101, 130).forEach(id -> world.put(Row.lock(id, world.now())));
        replica.seeWriterDie();

        replica.runFor(MINUTE - 1);
        assertThat(world.locks).hasSize(15);
        assertThat(replica.lock(25).withheld()).isEqualTo(Withheld.BUDGET);

        replica.runFor(1);
        assertThat(world.locks).hasSize(5);
    }

    static Stream<List<Row>> oddRows() {
        long now = new World().now();
        long old = now - HOUR;
        return Stream.of(
                List.of(Row.lock(1, old).type("?")),
                List.of(Row.lock(1, old).state("z")),
                List.of(Row.lock(1, now + HOUR)),
                List.of(Row.lock(1, Long.MAX_VALUE)),
                List.of(Row.lock(1, 0)),
                List.of(Row.lock(1, Long.MIN_VALUE)),
                List.of(Row.lock(1, old).acquiredAt(now + HOUR)),
                List.of(Row.lock(1, old).txn(99)),
                List.of(Row.lock(1, old), Row.lock(1, old).part(2).waiting()),
                List.of(Row.lock(1, old), Row.lock(1, old).part(2).from("other")));
    }

    @ParameterizedTest
    @MethodSource("oddRows")
    void oddRowIsNeverReleasedAndSpoilsNoOther(List<Row> rows) {
        world.put(rows.toArray(Row[]::new));
        world.put(Row.lock(2, longAgo));
        replica.seeWriterDie();

        assertWithheld(Withheld.UNREADABLE_ROW);
        assertThat(world.locks).containsOnlyKeys(1L);
    }

    private void assertWithheld(Withheld reason) {
        replica.runFor(10 * SECOND);
        assertThat(world.locks).containsKey(1L);
        assertThat(replica.lock(1).withheld()).isEqualTo(reason);
    }

    private void assertReleasedAtOnce() {
        replica.runFor(0);
        assertThat(world.locks).isEmpty();
    }
}
