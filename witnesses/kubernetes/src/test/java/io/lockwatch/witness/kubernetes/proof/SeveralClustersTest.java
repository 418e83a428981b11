package io.lockwatch.witness.kubernetes.proof;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static io.lockwatch.witness.kubernetes.proof.Sightings.IDLE;
import static io.lockwatch.witness.kubernetes.proof.Sightings.NODE;
import static io.lockwatch.witness.kubernetes.proof.Sightings.RANDOM_SUFFIX;
import static io.lockwatch.witness.kubernetes.proof.Sightings.killed;
import static io.lockwatch.witness.kubernetes.proof.Sightings.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Replica;
import io.lockwatch.core.Row;
import io.lockwatch.core.World;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.core.witness.Heartbeat;
import io.lockwatch.events.Certainty;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Signature;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names that can repeat, and clusters that cannot be seen. */
class SeveralClustersTest {
    private static final String MADE_UP = "writer" + RANDOM_SUFFIX;

    private final World world = new World();
    private final long started = world.now() - HOUR;
    private PodReplica replica;
    private ClusterView east;
    private ClusterView west;

    @Test
    void anExitUnderANameThatCanRepeatIsOnlySuspicionAndSaysWhatMakesItProof() {
        watch(false);
        lockAndDie("writer");

        assertThat(replica.lock(1))
                .extracting(Lock::verdict, Lock::cause, Lock::certainty)
                .containsExactly(Verdict.STALLED, "shared-host-name", Certainty.SUSPICION);
        assertThat(replica.lock(1).why()).contains("east/data/writer", "sees-all-writer-pods: true");
    }

    @Test
    void aMadeUpNameIsProofWhateverCannotBeSeen() {
        watch(false);
        west.markBlind("Down.");

        lockAndDie(MADE_UP);

        assertThat(world.locks).isEmpty();
        assertThat(replica.pods.blindness()).contains("Cluster west: Down.");
        assertThat(replica.board.health().allowsLeading()).isTrue();
    }

    @Test
    void aMadeUpNameCoversNoOtherNameOfItsPod() {
        PodContainer container = new PodContainer(new PodName("data", MADE_UP), "uid", "main", NODE, 0, true);

        assertThat(List.of(MADE_UP, MADE_UP + ".workers.data.svc", "10.0.0.7", MADE_UP + "x"))
                .map(container::aloneHas)
                .containsExactly(true, true, false, false);
    }

    @Test
    void aLockThatIsSignedWithThePodsUidIsProofWhateverCannotBeSeen() {
        watch(false);
        west.markBlind("Down.");
        east.observe(
                Sightings.pod(east.podNamed("data", "writer"), "0123abcd-rest", killed(started, world.now()), IDLE));
        Optional<Signature> signed = signedBy("0123abcd", started);

        assertThat(evidence(signed)).isInstanceOf(Evidence.Proof.class);
        assertThat(replica.pods.isBlindTo("writer", signed)).isFalse();
        assertThat(replica.pods.isBlindTo("writer", signedBy("ffffffff", started)))
                .isTrue();
        assertThat(replica.pods.isBlindTo("writer", Optional.empty())).isTrue();
    }

    @Test
    void aSignerThatIsOlderThanTheContainerLivesInAnother() {
        watch(true);
        east.observe(
                Sightings.pod(east.podNamed("data", "writer"), "0123abcd-rest", killed(started, world.now()), IDLE));

        assertThat(evidence(signedBy("0123abcd", started - MINUTE))).isInstanceOf(Evidence.None.class);
    }

    @Test
    void theSitesWordCountsOnlyWhileEveryClusterIsSeen() {
        watch(true);
        west.markBlind("Down.");
        lockAndDie("writer");
        assertThat(replica.lock(1).why()).contains("cluster west cannot be seen");

        west.markComplete();
        replica.runFor(0);

        assertThat(world.locks).isEmpty();
    }

    @Test
    void aReleaseThatItsOwnClusterHeldBackGoesOnThoughAnotherIsStillDown() {
        watch(true);
        west.markBlind("Down.");
        east.markBlind("Down.");
        lockAndDie(MADE_UP);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.BLIND);
        assertThat(replica.board.health().allowsLeading()).isFalse();

        east.markComplete();
        replica.runFor(0);

        assertThat(world.locks).isEmpty();
    }

    @Test
    void aNamesakeThatRunsInAnotherClusterKeepsTheLock() {
        watch(true);
        west.observe(Sightings.pod(west.podNamed("data", "writer"), "other", running(started), IDLE));
        east.retainOnly(pod -> false);

        lockAndDie("writer");

        assertThat(replica.lock(1).holder().liveness()).isEqualTo(Liveness.ALIVE);
        assertThat(replica.lock(1).holder().pod()).isEqualTo(new PodName("data", "writer", "west", "west"));
    }

    @Test
    void aNodeOfTheSameNameInAnotherClusterEndsNoDoubt() {
        watch(true);
        PodName vanishing = west.podNamed("data", "writer");
        west.observe(Sightings.pod(vanishing, "other", running(started), IDLE));
        west.remove(vanishing);
        east.observeNode(Sightings.node(Optional.empty()));
        east.setNodesComplete(true);
        lockAndDie("writer");

        replica.runFor(2 * MINUTE);
        east.reap();
        replica.runFor(SECOND);

        assertThat(replica.lock(1).cause()).isEqualTo("force-deleted");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aRunningPodSaysWhetherItsExitWouldBeProof(boolean seesAll) {
        watch(seesAll);
        east.observe(Sightings.pod(east.podNamed("data", "writer"), "uid", running(started), IDLE));

        assertThat(((Evidence.Alive) evidence(Optional.empty())).exitWouldProve())
                .isEqualTo(seesAll);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "3000, true"})
    void aNamesakeThatIsNotYetShownAsRunningMayBeTheHolderIfItWasCreatedInTime(long createdIn, boolean isReleased) {
        watch(true);
        PodSighting idle = Sightings.pod(west.podNamed("data", "writer"), "twin", IDLE, IDLE);
        west.observe(new PodSighting(
                idle.name(),
                idle.uid(),
                world.now() + createdIn,
                NODE,
                0,
                idle.hostNames(),
                false,
                false,
                idle.phase(),
                idle.writers(),
                idle.containers(),
                idle.labels()));

        lockAndDie("writer");

        assertThat(world.locks.isEmpty()).isEqualTo(isReleased);
    }

    @ParameterizedTest
    @CsvSource({"writer, 2, false", "writer, 1, true", MADE_UP + ", 2, true"})
    void aWatchThatHasFallenSilentUnnoticedHoldsBackWhatANamesakeCouldContradict(
            String host, int watches, boolean isReleased) {
        watch(true);
        replica.pods.refreshBy(patience -> Ticker.NEVER, watches);

        lockAndDie(host);

        assertThat(world.locks.isEmpty()).isEqualTo(isReleased);
    }

    private void watch(boolean seesAllWriterPods) {
        replica = new PodReplica(world, Replica.DEFAULTS, List.of(), seesAllWriterPods, "east");
        east = replica.cluster;
        west = replica.watch("west");
    }

    private void lockAndDie(String host) {
        PodName pod = east.podNamed("data", host);
        east.observe(Sightings.pod(pod, "uid", running(started), IDLE));
        world.put(Row.lock(1, world.now()).from(host));
        replica.runFor(SECOND);
        east.observe(Sightings.pod(pod, "uid", killed(started, world.now()), IDLE));
        replica.runFor(10 * SECOND);
    }

    private static Optional<Signature> signedBy(String podUid, long startedAt) {
        return Optional.of(new Signature("1.10.1", 1, Instant.ofEpochMilli(startedAt), podUid, null, null));
    }

    private Evidence evidence(Optional<Signature> signature) {
        DatabaseClock clock = new DatabaseClock(world);
        clock.adjust(new ClockSample(world.now(), world.millis(), world.millis()));
        return replica.pods.evidence(new Heartbeat("writer", world.now(), world.now(), true, signature), clock);
    }
}
