package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Withheld;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Aborts, and what thrift alone may do. */
class TransactionsTest {
    private final World world = new World();

    @Test
    void abortsAnAbandonedTransactionAfterItsIntentAndDeletesNoLock() {
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);
        world.put(Row.lock(1, 0).txn(7));
        world.beforeDelete = () -> assertThat(replica.story()).endsWith("release.intended");
        world.onDelete = id -> fail("A transaction's lock was deleted");

        replica.runFor(SECOND);

        assertThat(world.transactions).isEmpty();
        assertThat(replica.story())
                .containsExactly("zombie.detected", "release.intended", "release.done", "zombie.cleared");
    }

    @Test
    void neitherReportsNorAbortsOneThatIsSilentForLessThanARaisedTimeout() {
        world.transactionTimeout = Duration.ofHours(2);
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);

        replica.runFor(HOUR - SECOND);
        assertThat(replica.journal).isEmpty();

        replica.runFor(SECOND);
        assertThat(world.transactions).isEmpty();
    }

    @Test
    void keepsATransactionWhoseHeartbeatComesAtTheLastMoment() {
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);
        world.beforeDelete = () -> world.open(7, world.now(), TxnRow.ORDINARY);

        replica.runFor(5 * SECOND);

        assertThat(world.transactions).containsOnlyKeys(7L);
        assertThat(replica.story()).contains("release.failed");
    }

    @Test
    void abortsNoneForReplicationEvenByForce() {
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.open(7, world.now() - HOUR, TxnRow.REPLICATION);
        world.put(Row.lock(1, 0).txn(7));

        assertThat(replica.release(1, true)).isInstanceOf(ReleaseResult.Refused.class);
        assertThat(world.transactions).containsOnlyKeys(7L);
    }

    @Test
    void abortsNoneInObserveModeUntilAPersonAsks() {
        Replica replica = watchingForAnHour(Mode.OBSERVE);
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);
        world.put(Row.lock(1, 0).txn(7));
        replica.runFor(SECOND);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.OBSERVE_MODE);

        assertThat(replica.release(1, false)).isInstanceOf(ReleaseResult.Released.class);
        assertThat(world.transactions).isEmpty();
    }

    @Test
    void sharesTheBudgetWithLocks() {
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        for (long id = 1; id <= 6; id++) {
            world.open(id, world.now() - HOUR, TxnRow.ORDINARY);
            world.put(Row.lock(id, world.now() - HOUR).on("db" + id));
        }

        replica.runFor(5 * SECOND);

        assertThat(world.transactions.size() + world.locks.size()).isEqualTo(2);
    }

    @Test
    void waitsForACommitInFlightUnderATransaction() {
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);
        world.put(Row.lock(1, 0).txn(7));
        world.tables = () -> TableCheck.BEING_WRITTEN;

        replica.runFor(SECOND);

        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.COMMIT_IN_FLIGHT);
    }

    @Test
    void thriftAloneReleasesOnlyTheDeadAndNothingThatMayBeForReplication() {
        world.thriftAlone = true;
        Replica replica = watchingForAnHour(Mode.ENFORCE);
        world.put(Row.lock(1, world.now()).from("laptop"));
        world.put(Row.lock(2, world.now()).from("laptop").on("other").waiting());
        replica.runFor(HOUR);
        world.put(Row.lock(3, world.now()).on("third"));
        world.open(7, world.now(), TxnRow.UNTOLD);
        world.open(8, world.now(), TxnRow.UNTOLD);
        world.put(Row.lock(4, 0).txn(8).on("acid"));
        replica.seeWriterDie();

        replica.runFor(5 * SECOND);

        assertThat(world.locks).containsOnlyKeys(1L, 2L);
        assertThat(world.transactions).containsOnlyKeys(7L);
        assertThat(List.of(replica.lock(1).withheld(), replica.lock(2).withheld()))
                .containsOnly(Withheld.NOT_ATOMIC);
    }

    private Replica watchingForAnHour(Mode mode) {
        Replica replica = new Replica(world, Replica.rules(mode, Policies.ABANDONING));
        replica.runFor(HOUR);
        return replica;
    }
}
