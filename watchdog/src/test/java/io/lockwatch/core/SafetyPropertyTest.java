package io.lockwatch.core;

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
 * Two replicas that both believe they lead watch writers that lock, beat, pause, die, restart and vanish. Changes reach
 * them late, twice or never. Each delete is checked against what really happened, which the core cannot see.
 */
class SafetyPropertyTest {
    private static final Policy POLICY = new Policy(
            Duration.ofSeconds(20),
            Duration.ofSeconds(10),
            Duration.ofSeconds(2),
            Duration.ofSeconds(30),
            Optional.of(Duration.ofSeconds(40)),
            1_000);
    private static final Rules RULES = new Rules("prod", Mode.ENFORCE, POLICY, List.of());

    /** One life of a container. It is hidden once its pod is deleted while it runs. */
    private static final class Life {
        private PodName pod;
        private long startedAt;
        private long exitedAt = Long.MAX_VALUE;
        private boolean hidden;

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
    private Random random;
    private Replica acting;

    @Property(tries = 200, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void noLockIsReleasedWithoutEvidence(@ForAll long seed) {
        Set<Verdict> seen = new SafetyPropertyTest().play(seed);

        for (Verdict verdict : List.of(Verdict.DEAD, Verdict.STALE_WAITER, Verdict.ABANDONED)) {
            Statistics.label(verdict + " released")
                    .collect(seen.contains(verdict))
                    .coverage(runs -> runs.check(true).percentage(share -> share > 20));
        }
    }

    private Set<Verdict> play(long seed) {
        random = new Random(seed);
        replicas.addAll(List.of(new Replica(world, RULES), new Replica(world, RULES)));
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
                () -> world.pass(random.nextInt(15_000)));
        for (int move = 0; move < 400; move++) {
            pick(moves).run();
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
            assertThat(silence).isGreaterThanOrEqualTo(10 * SECOND);
        } else if (verdict == Verdict.ABANDONED) {
            assertThat(silence).isGreaterThanOrEqualTo(40 * SECOND);
            assertThat(owner.runs() && !owner.hidden)
                    .as("the holder is shown as running")
                    .isFalse();
        } else {
            assertThat(verdict).isEqualTo(Verdict.DEAD);
            assertThat(owner.exitedAt).as("the holder's exit").isLessThanOrEqualTo(world.now() - 2 * SECOND);
        }
    }

    /** Two namespaces share each host name. */
    private void startOrRestart() {
        PodName pod = new PodName(pick(List.of("a", "b")), pick(List.of("x", "y", "z")));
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
        anyOf(lives, life -> life.runs() && !life.hidden).ifPresent(life -> {
            life.exitedAt = world.now();
            PodSighting pod = shown.get(life.pod);
            show(Sightings.pod(
                    life.pod,
                    pod.uid(),
                    Sightings.killed(life.startedAt, life.exitedAt),
                    pod.containers().get(0).lastState()));
        });
    }

    private void deletePod() {
        anyOf(shown.keySet(), pod -> !current.get(pod).runs() || random.nextInt(6) == 0)
                .ifPresent(pod -> {
                    shown.remove(pod);
                    current.get(pod).hidden = current.get(pod).runs();
                    replicas.forEach(replica -> replica.pods.remove(pod));
                });
    }

    private void lock() {
        anyOf(lives, Life::runs).ifPresent(life -> {
            long id = owners.size() + 1L;
            owners.put(id, life);
            write(id, random.nextInt(3) == 0);
        });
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

    /**
     * A new process knows only the pods that are shown. It is not started while a deleted pod's writer runs or settles:
     * that is the documented assumption that no unwatched writer shares a watched pod's host name.
     */
    private void restartReplica() {
        Predicate<Life> unseen = life -> life.hidden
                || (!life.runs()
                        && life.exitedAt > world.now() - 2 * SECOND
                        && (current.get(life.pod) != life || !shown.containsKey(life.pod)));
        if (random.nextInt(5) == 0 && lives.stream().noneMatch(unseen)) {
            Replica next = new Replica(world, RULES, replicas.remove(0).journal);
            shown.values().forEach(next.pods::observe);
            replicas.add(next);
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
