package io.lockwatch.core;

import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Rules;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.pods.ContainerState;
import io.lockwatch.core.pods.PodSighting;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/**
 * Two replicas that both believe they lead watch writers that lock, beat, pause, die, restart and vanish, on a node that
 * is cut off now and then. Changes reach them late, twice or never, and they restart at any moment. Each delete is
 * checked against what really happened, which the core cannot see.
 */
class SafetyPropertyTest {
    private static final Policy ABANDONING = Policies.abandoning(Optional.of(Duration.ofMinutes(6)), 1_000);

    /** One life of a container. It is hidden once its pod is deleted while it runs. */
    private static final class Life {
        private PodName pod;
        private long startedAt;
        private long exitedAt = Long.MAX_VALUE;
        private boolean hidden;
        private long hiddenAt;

        boolean runs() {
            return exitedAt == Long.MAX_VALUE;
        }
    }

    private final World world = new World();
    private final Map<PodName, PodSighting> shown = new LinkedHashMap<>();
    private final Map<PodName, Life> current = new HashMap<>();
    private final List<Life> lives = new ArrayList<>();
    private final Map<Long, Life> owners = new HashMap<>();
    private final List<ChangeBatch> sent = new ArrayList<>();
    private final List<Replica> replicas = new ArrayList<>();
    private final Set<Verdict> released = EnumSet.noneOf(Verdict.class);
    private boolean cutOff;
    private long connectedAt;
    private Random random;
    private Replica acting;

    @Property(tries = 120, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void underDefaultPolicyNoLockOfALivingHolderIsEverReleased(@ForAll long seed) {
        Set<Verdict> seen = new SafetyPropertyTest().play(seed, Policy.DEFAULT);

        assertThat(seen).isSubsetOf(Verdict.DEAD, Verdict.STALE_WAITER);
        requireOften(seen, Verdict.DEAD, Verdict.STALE_WAITER);
    }

    @Property(tries = 40, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void withAbandonAfterWrittenNoLockOfAHolderThatIsShownToRunIsReleased(@ForAll long seed) {
        requireOften(new SafetyPropertyTest().play(seed, ABANDONING), Verdict.DEAD, Verdict.ABANDONED);
    }

    private static void requireOften(Set<Verdict> seen, Verdict... verdicts) {
        for (Verdict verdict : verdicts) {
            Statistics.label(verdict + " released")
                    .collect(seen.contains(verdict))
                    .coverage(runs -> runs.check(true).percentage(share -> share > 20));
        }
    }

    private Set<Verdict> play(long seed, Policy policy) {
        random = new Random(seed);
        Rules rules = new Rules("prod", Mode.ENFORCE, policy, List.of());
        replicas.addAll(List.of(new Replica(world, rules), new Replica(world, rules)));
        showNode();
        world.onDelete = this::checkEvidence;
        world.beforeDelete = () -> pick(List.<Runnable>of(this::heartbeat, this::acquire, () -> {}))
                .run();
        List<Runnable> moves = List.of(
                this::startOrRestart,
                this::startOrRestart,
                this::exit,
                this::deletePod,
                this::lock,
                this::lock,
                this::heartbeat,
                this::acquire,
                this::deliver,
                this::deliver,
                this::restartReplica,
                this::step,
                this::step,
                this::step,
                this::step,
                () -> world.pass(random.nextInt(1_500)),
                () -> world.pass(random.nextInt(1_500)),
                () -> world.pass(random.nextInt(15_000)),
                () -> world.pass(random.nextInt(10) == 0 ? random.nextInt(3_600_000) : 0),
                this::killAndRestartAtOnce,
                this::cutOffOrReconnectNode);
        for (int move = 0; move < 400; move++) {
            world.pass(1);
            pick(moves).run();
            killWhatIsLeft();
        }
        return released;
    }

    private void checkEvidence(long id) {
        Event intent = acting.journal.get(acting.journal.size() - 1);
        assertThat(intent.is(EventType.RELEASE_INTENDED)).isTrue();
        assertThat(intent.data().lock().id()).isEqualTo(Long.toString(id));

        LockRow row = world.locks.get(id).get(0);
        Life owner = owners.get(id);
        long silence = world.now() - row.heartbeat();
        Verdict verdict = intent.data().lock().verdict();
        released.add(verdict);
        if (verdict == Verdict.STALE_WAITER) {
            assertThat(row.state()).isEqualTo(LockRow.WAITING);
            assertThat(silence).isGreaterThanOrEqualTo(90 * SECOND);
        } else if (verdict == Verdict.ABANDONED) {
            assertThat(silence).isGreaterThanOrEqualTo(6 * MINUTE);
            assertThat(owner.runs() && !owner.hidden && !cutOff)
                    .as("the holder is shown as running")
                    .isFalse();
        } else {
            assertThat(verdict).isEqualTo(Verdict.DEAD);
            assertThat(owner.exitedAt).as("the holder's exit").isLessThanOrEqualTo(world.now() - 2 * SECOND);
        }
    }

    /** Two namespaces share each host name. */
    private void startOrRestart() {
        start(new PodName(pick(List.of("a", "b")), pick(List.of("x", "y", "z"))));
    }

    private void start(PodName pod) {
        PodSighting before = shown.get(pod);
        if (before != null && current.get(pod).runs()) {
            return;
        }
        Life life = new Life();
        life.pod = pod;
        life.startedAt = world.now();
        lives.add(life);
        current.put(pod, life);
        ContainerState last =
                before == null ? Sightings.IDLE : before.containers().get(0).state();
        show(Sightings.pod(
                pod, before == null ? "uid" + lives.size() : before.uid(), Sightings.running(life.startedAt), last));
    }

    private void exit() {
        anyOf(lives, life -> life.runs() && !life.hidden).ifPresent(this::end);
    }

    private void end(Life life) {
        life.exitedAt = world.now();
        PodSighting pod = shown.get(life.pod);
        show(Sightings.pod(
                life.pod,
                pod.uid(),
                Sightings.killed(life.startedAt, life.exitedAt),
                pod.containers().get(0).lastState()));
    }

    /** The new run locks at once too, which is sooner than any JVM can. */
    private void killAndRestartAtOnce() {
        anyOf(lives, life -> life.runs() && !life.hidden).ifPresent(life -> {
            lockAs(life);
            world.pass(random.nextInt(1_100));
            step();
            end(life);
            start(life.pod);
            world.pass(1 + random.nextInt(300));
            lockAs(current.get(life.pod));
        });
    }

    private void cutOffOrReconnectNode() {
        if (random.nextInt(4) == 0) {
            cutOff = !cutOff;
            connectedAt = world.now();
            showNode();
        }
    }

    private void showNode() {
        for (Replica replica : replicas) {
            replica.pods.observeNode(
                    Sightings.NODE, Optional.of("is unreachable").filter(unused -> cutOff));
            replica.pods.setNodesComplete(true);
        }
    }

    /** A kubelet that hears of a deletion kills the pod within its grace period. */
    private void killWhatIsLeft() {
        for (Life life : lives) {
            long killedAt = Math.max(life.hiddenAt, connectedAt) + 30 * SECOND;
            if (life.hidden && life.runs() && !cutOff && killedAt <= world.now()) {
                life.exitedAt = killedAt;
            }
        }
        replicas.forEach(replica -> replica.pods.reap());
    }

    private void deletePod() {
        anyOf(shown.keySet(), pod -> !current.get(pod).runs() || random.nextInt(6) == 0)
                .ifPresent(pod -> {
                    shown.remove(pod);
                    current.get(pod).hidden = current.get(pod).runs();
                    current.get(pod).hiddenAt = world.now();
                    replicas.forEach(replica -> replica.pods.remove(pod));
                });
    }

    private void lock() {
        anyOf(lives, Life::runs).ifPresent(this::lockAs);
    }

    private void lockAs(Life life) {
        long id = owners.size() + 1L;
        owners.put(id, life);
        write(id, random.nextInt(3) == 0);
    }

    private void heartbeat() {
        anyOf(world.locks.keySet(), id -> owners.get(id).runs())
                .ifPresent(id -> write(id, world.locks.get(id).get(0).state().equals(LockRow.WAITING)));
    }

    private void acquire() {
        anyOf(world.locks.keySet(), id -> owners.get(id).runs()).ifPresent(id -> write(id, false));
    }

    private void write(long id, boolean waiting) {
        Row row = Row.lock(id, world.now()).from(owners.get(id).pod.name());
        world.put(waiting ? row.waiting() : row);
        sent.add(new ChangeBatch(
                "prod",
                "s",
                sent.size(),
                0,
                true,
                List.of(new Change.PutLock(world.locks.get(id).get(0)))));
    }

    /** Any old change, dressed as the next in line so that nothing but the fresh read and the guard can catch it. */
    private void deliver() {
        anyOf(sent, batch -> true).ifPresent(old -> {
            ChangeBatch replay = new ChangeBatch("prod", "s", sent.size(), world.now(), true, old.changes());
            sent.add(replay);
            pick(replicas).watcher.inbox().offer(replay);
        });
    }

    private void restartReplica() {
        if (random.nextInt(5) == 0) {
            replicas.add(replicas.remove(0).restarted(shown.values()));
            showNode();
        }
    }

    private void step() {
        acting = pick(replicas);
        world.loseDeleteReply = random.nextInt(10) == 0;
        acting.runFor(0);
    }

    private void show(PodSighting pod) {
        shown.put(pod.name(), pod);
        replicas.forEach(replica -> replica.pods.observe(pod));
    }

    private <T> Optional<T> anyOf(Collection<T> all, Predicate<T> test) {
        List<T> fitting = all.stream().filter(test).toList();
        return fitting.isEmpty() ? Optional.empty() : Optional.of(pick(fitting));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
