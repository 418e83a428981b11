package io.lockwatch.witness.kubernetes.proof;

import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Policies;
import io.lockwatch.core.Replica;
import io.lockwatch.core.Row;
import io.lockwatch.core.World;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.events.Certainty;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Failure;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Verdict;
import io.lockwatch.witness.kubernetes.proof.SimulatedCluster.Life;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/**
 * Two replicas that both believe they lead watch writers that lock, open transactions, send heartbeats, pause and die.
 * Changes reach the replicas late, twice or never, they restart at any moment, and the world goes on between their read
 * and their delete. Each release is checked against what really happened, which the core cannot see.
 */
class SafetyPropertyTest {
    private static final Policy ABANDONING = Policies.abandoning(Optional.of(Duration.ofMinutes(6)), 1_000);

    /** The kinds of release. A run must reach each often, or its checks would prove nothing. */
    private enum Seen {
        DEAD_LOCK,
        STALE_WAITER,
        ABANDONED_LOCK,
        DEAD_TRANSACTION,
        ABANDONED_TRANSACTION,
        STOPPED_BY_THE_GUARD
    }

    private final World world = new World();
    private final Map<Long, Life> owners = new HashMap<>();
    private final List<ChangeBatch> sent = new ArrayList<>();
    private final Set<Seen> seen = EnumSet.noneOf(Seen.class);
    private SimulatedCluster cluster;
    private Policy policy;
    private Random random;
    private PodReplica acting;

    @Property(tries = 80, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void underDefaultPolicyNoLockOfALivingHolderIsEverReleased(@ForAll long seed) {
        Set<Seen> reached = new SafetyPropertyTest().play(seed, Policy.DEFAULT);

        assertThat(reached).doesNotContain(Seen.ABANDONED_LOCK);
        requireOften(reached, Seen.DEAD_LOCK, Seen.STALE_WAITER, Seen.DEAD_TRANSACTION, Seen.STOPPED_BY_THE_GUARD);
    }

    @Property(tries = 40, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void withAbandonAfterWrittenNoLockOfAHolderThatIsShownToRunIsReleased(@ForAll long seed) {
        requireOften(
                new SafetyPropertyTest().play(seed, ABANDONING),
                Seen.DEAD_LOCK,
                Seen.ABANDONED_LOCK,
                Seen.ABANDONED_TRANSACTION);
    }

    private static void requireOften(Set<Seen> reached, Seen... kinds) {
        for (Seen kind : kinds) {
            Statistics.label(kind.name())
                    .collect(reached.contains(kind))
                    .coverage(runs -> runs.check(true).percentage(share -> share > 10));
        }
    }

    private Set<Seen> play(long seed, Policy chosen) {
        random = new Random(seed);
        policy = chosen;
        cluster = new SimulatedCluster(world, random, Replica.rules(Mode.ENFORCE, policy), 2);
        world.onDelete = this::checkDelete;
        world.onAbort = this::checkAbort;
        world.beforeDelete = this::meanwhile;
        List<Runnable> moves = List.of(
                cluster::startOrRestart,
                cluster::startOrRestart,
                cluster::exit,
                cluster::deletePod,
                cluster::restartReplica,
                cluster::cutOffOrReconnectNode,
                () -> cluster.anyRunning().ifPresent(this::lockAs),
                () -> cluster.anyRunning().ifPresent(this::lockAs),
                this::openTransaction,
                this::heartbeat,
                this::acquire,
                this::deliver,
                this::deliver,
                this::step,
                this::step,
                this::step,
                this::step,
                this::watchForMinutes,
                () -> world.pass(random.nextInt(1_500)),
                () -> world.pass(random.nextInt(1_500)),
                () -> world.pass(random.nextInt(15_000)),
                () -> world.pass(random.nextInt(10) == 0 ? random.nextInt(3_600_000) : 0),
                this::killAndRestartAtOnce);
        for (int move = 0; move < 400; move++) {
            world.pass(1);
            cluster.pick(moves).run();
            cluster.killWhatIsLeft();
        }
        return seen;
    }

    private void checkDelete(long id) {
        LockRow row = world.locks.get(id).get(0);
        assertThat(row.txn()).as("the transaction of a deleted lock").isZero();
        Verdict verdict = intended(Subject.lock(id)).verdict();
        if (verdict == Verdict.STALE_WAITER) {
            seen.add(Seen.STALE_WAITER);
            assertThat(row.state()).isEqualTo(LockRow.WAITING);
            boolean suspected = intended(Subject.lock(id)).certainty() == Certainty.SUSPICION;
            assertThat(world.now() - row.heartbeat()).isGreaterThanOrEqualTo((suspected ? 10 : 90) * SECOND);
        } else {
            seen.add(verdict == Verdict.DEAD ? Seen.DEAD_LOCK : Seen.ABANDONED_LOCK);
            checkHolder(verdict, owners.get(id), row.heartbeat());
        }
    }

    private void checkAbort(long id) {
        Verdict verdict = intended(Subject.transaction(id)).verdict();
        seen.add(verdict == Verdict.DEAD ? Seen.DEAD_TRANSACTION : Seen.ABANDONED_TRANSACTION);
        assertThat(world.transactions.get(id).type()).isNotEqualTo(TxnRow.REPLICATION);
        checkHolder(verdict, owners.get(id), world.transactions.get(id).heartbeat());
    }

    /** The last that a power cut would leave in the journal about the subject must be the intent. */
    private Judged intended(Subject subject) {
        Event intent = acting.journal.subList(0, acting.synced).stream()
                .filter(event -> event.data().judged().map(Subject::of).equals(Optional.of(subject)))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        assertThat(intent.is(EventType.RELEASE_INTENDED)).isTrue();
        return intent.data().judged().orElseThrow();
    }

    private void checkHolder(Verdict verdict, Life owner, long heartbeat) {
        if (verdict == Verdict.ABANDONED) {
            assertThat(world.now() - heartbeat)
                    .isGreaterThanOrEqualTo(policy.abandonAfter().orElseThrow().toMillis());
            assertThat(cluster.showsAsRunning(owner))
                    .as("the holder is shown as running")
                    .isFalse();
        } else {
            assertThat(verdict).isEqualTo(Verdict.DEAD);
            assertThat(owner.exitedAt()).as("the holder's exit").isLessThanOrEqualTo(world.now() - 2 * SECOND);
        }
    }

    /** What happens while a replica is between its read and its delete, which on a slow disk takes seconds. */
    private void meanwhile() {
        world.pass(random.nextInt(4) == 0 ? random.nextInt(5_000) : random.nextInt(20));
        cluster.killWhatIsLeft();
        cluster.pick(List.<Runnable>of(
                        this::wakeTheJudged, this::heartbeat, cluster::startOrRestart, cluster::exit, () -> {}))
                .run();
    }

    /** The worst luck: the very holder that is being released calls again, if it can. */
    private void wakeTheJudged() {
        acting.journal.stream()
                .skip(Math.max(0, acting.journal.size() - 1))
                .flatMap(event -> event.data().judged().stream())
                .map(judged -> Subject.of(judged).id())
                .filter(id -> world.locks.containsKey(id) && owners.get(id).runs())
                .forEach(id -> write(id, false));
    }

    /** The new run locks at once too, which is sooner than any JVM can. */
    private void killAndRestartAtOnce() {
        cluster.anyShownAsRunning().ifPresent(life -> {
            lockAs(life);
            world.pass(random.nextInt(1_100));
            step();
            if (life.runs()) {
                Life next = cluster.killAndRestart(life);
                world.pass(1 + random.nextInt(300));
                lockAs(next);
            }
        });
    }

    private void lockAs(Life life) {
        write(newId(life), random.nextInt(3) == 0);
    }

    /** Each has one lock, with the same id. */
    private void openTransaction() {
        cluster.anyRunning().ifPresent(life -> {
            long id = newId(life);
            int type = random.nextInt(8) == 0 ? TxnRow.REPLICATION : TxnRow.ORDINARY;
            world.transactions.put(id, new TxnRow(id, world.now(), world.now(), "etl", life.host(), null, type));
            world.put(Row.lock(id, 0).txn(id).on("acid").type("w").from(life.host()));
            send(new Change.PutTxn(world.transactions.get(id)));
            send(new Change.PutLock(world.locks.get(id).get(0)));
        });
    }

    private long newId(Life life) {
        long id = owners.size() + 1L;
        owners.put(id, life);
        return id;
    }

    private void heartbeat() {
        anyLockOfTheLiving()
                .ifPresent(id -> write(id, world.locks.get(id).get(0).state().equals(LockRow.WAITING)));
    }

    private void acquire() {
        anyLockOfTheLiving().ifPresent(id -> write(id, false));
    }

    private Optional<Long> anyLockOfTheLiving() {
        return cluster.anyOf(world.locks.keySet(), id -> owners.get(id).runs());
    }

    private void write(long id, boolean waiting) {
        TxnRow txn = world.transactions.get(id);
        if (txn == null) {
            Row row = Row.lock(id, world.now()).from(owners.get(id).host());
            world.put(waiting ? row.waiting() : row);
            send(new Change.PutLock(world.locks.get(id).get(0)));
        } else {
            world.transactions.put(
                    id, new TxnRow(id, txn.startedAt(), world.now(), txn.user(), txn.host(), null, txn.type()));
            send(new Change.PutTxn(world.transactions.get(id)));
        }
    }

    private void send(Change change) {
        sent.add(new ChangeBatch("prod", "s", sent.size(), 0, true, List.of(change)));
    }

    /** Any old change, dressed as the next in line so that nothing but the fresh read and the guard can catch it. */
    private void deliver() {
        cluster.anyOf(sent, batch -> true).ifPresent(old -> {
            ChangeBatch replay = new ChangeBatch("prod", "s", sent.size(), world.now(), true, old.changes());
            sent.add(replay);
            cluster.anyReplica().watcher.inbox().offer(replay);
        });
    }

    private void step() {
        step(cluster.anyReplica());
    }

    /** A transaction's silence counts only while a replica watches without a break. */
    private void watchForMinutes() {
        PodReplica replica = cluster.anyReplica();
        for (int minutes = random.nextInt(8) == 0 ? 7 : 0; minutes > 0; minutes--) {
            world.pass(MINUTE);
            cluster.killWhatIsLeft();
            step(replica);
        }
    }

    private void step(PodReplica replica) {
        acting = replica;
        int before = replica.journal.size();
        world.loseDeleteReply = random.nextInt(10) == 0;
        replica.journalFails = type -> {
            if (type == EventType.ZOMBIE_DETECTED) {
                meanwhile();
            }
            return false;
        };
        replica.runFor(0);
        if (replica.journal.stream().skip(before).anyMatch(event -> event.data().failure() == Failure.CHANGED)) {
            seen.add(Seen.STOPPED_BY_THE_GUARD);
        }
    }
}
