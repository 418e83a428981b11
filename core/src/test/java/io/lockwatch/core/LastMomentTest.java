package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lockwatch.core.board.Listings;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.watch.ManualReleases;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What goes wrong between the verdict and the outcome. */
class LastMomentTest {
    private boolean lastLookFails;
    private long lastLookTakes;
    private Runnable afterRead = () -> {};

    private final World world = new World() {
        @Override
        public Map<Target, TableCheck> check(Set<Target> wanted, Look look) throws SourceException {
            if (look == Look.LAST_CHECK && lastLookFails) {
                throw new SourceException(SourceException.Kind.UNREACHABLE, "The database has gone.");
            }
            pass(look == Look.LAST_CHECK ? lastLookTakes : 0);
            return super.check(wanted, look);
        }

        @Override
        public Snapshot read(Set<Subject> subjects) throws SourceException {
            Snapshot found = super.read(subjects);
            afterRead.run();
            return found;
        }
    };

    private final Replica replica = new Replica(world, Replica.ENFORCE);

    @Test
    void aPauseThatAnotherReplicaHasJustTakenStopsTheRelease() {
        world.put(Row.lock(1, world.now() - HOUR));
        replica.pausedElsewhere = true;
        replica.runFor(SECOND);

        assertThat(world.locks).containsKey(1L);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.PAUSED);
    }

    @Test
    void aLastCheckThatCannotLookStopsTheRelease() {
        world.put(Row.lock(1, world.now() - HOUR));
        lastLookFails = true;

        replica.runFor(0);

        assertThat(world.locks).containsKey(1L);
        assertThat(replica.story()).endsWith("release.intended", "release.failed");
    }

    @ParameterizedTest
    @CsvSource({"2000, 2", "2001, 1"})
    void aReleaseThatHasNotBegunWithinTwoSecondsIsLeftForTheNextRound(long millis, int released) {
        world.put(Row.lock(1, world.now()));
        world.put(Row.lock(2, world.now()).on("sales", "other"));
        replica.runFor(SECOND);
        replica.seeWriterDie();
        replica.runFor(2 * SECOND - 1);

        world.beforeDelete = () -> world.pass(millis);

        world.pass(1);
        replica.watcher.step();

        assertThat(replica.story().subList(4, 6))
                .filteredOn("release.done"::equals)
                .hasSize(released);
    }

    @Test
    void aReleaseTakesEffectOnTheBoardAndInTheIncidentAtOnce() {
        world.put(Row.lock(1, world.now() - HOUR));

        replica.watcher.step();

        assertThat(replica.<List<Lock>>read(Listings::allLocks)).isEmpty();
        assertThat(replica.journal.get(3).data().reason()).isEqualTo("lockwatch released it.");
    }

    @Test
    void aReleaseThatBreaksOffIsSettledByReadingAgain() {
        world.put(Row.lock(1, world.now() - HOUR));
        world.onDelete = id -> {
            world.locks.remove(id);
            throw new IllegalStateException("A fault in the driver.");
        };
        ManualReleases releases = replica.manualReleases();
        assertThatIllegalStateException().isThrownBy(() -> release(releases, Optional.empty()));

        assertThat(release(releases, Optional.empty())).isEqualTo(new ReleaseResult.Gone());
        assertThat(replica.story()).containsExactly("release.intended", "release.done");
        assertThat(replica.journal.get(1).data().reason())
                .isEqualTo("checked / The release broke off. Read again, the lock is gone.");
        assertThat(replica.journal.get(1).data().failure()).isNull();
        assertThat(replica.synced).isEqualTo(2);
    }

    @Test
    void aPauseThatEndsTheReleaseBeforeItsIntentIsReportedAtOnce() {
        world.put(Row.lock(1, world.now() - HOUR));
        replica.witness().refresher = () -> replica.paused = true;

        replica.runFor(0);

        assertThat(replica.story()).containsExactly("zombie.detected", "release.withheld");
    }

    @Test
    void aReleaseThatFailedOnceIsTriedAgainAfterItsPause() {
        world.put(Row.lock(1, world.now() - HOUR));
        world.refuseDelete = true;
        replica.runFor(0);
        assertThat(replica.journal.get(2).data().reason()).isEqualTo("DELETE denied.");
        world.refuseDelete = false;

        replica.runFor(SECOND - 1);
        assertThat(world.locks).containsKey(1L);
        replica.runFor(1);
        assertThat(world.locks).isEmpty();
    }

    @Test
    void aPersonsReleaseTakesEffectOnTheBoardAndItsRefusalSaysWhy() {
        world.put(Row.lock(1, world.now()));
        assertThat(release(replica.manualReleases(), Optional.empty()))
                .asString()
                .contains("It is healthy.");

        world.put(Row.lock(1, world.now() - HOUR));
        assertThat(release(replica.manualReleases(), Optional.empty())).isInstanceOf(ReleaseResult.Released.class);
        assertThat(replica.<List<Lock>>read(Listings::allLocks)).isEmpty();
    }

    @Test
    void anOutcomeInTheJournalIsNotWrittenAgainByTheNextProcess() {
        world.put(Row.lock(1, world.now() - HOUR));
        replica.runFor(SECOND);

        Replica next = replica.restarted();
        next.runFor(SECOND);

        assertThat(next.story()).isEqualTo(replica.story());
    }

    @Test
    void aPersonIsToldWhetherTheDeleteMayHaveHappened() {
        world.put(Row.lock(1, world.now() - HOUR));
        replica.journalFails = type -> true;
        assertThat(release(replica.manualReleases(), Optional.empty()))
                .asString()
                .contains("Nothing was released");

        replica.journalFails = type -> false;
        world.beforeDelete = () -> world.databaseDown = true;
        assertThat(release(replica.manualReleases(), Optional.empty()))
                .asString()
                .contains("may or may not be gone");
    }

    @Test
    void aPersonAbortsNoTransactionThatHasLetGoOfTheLockMeanwhile() {
        world.open(7, world.now() - HOUR, TxnRow.ORDINARY);
        world.put(Row.lock(1, 0).txn(7));
        world.put(Row.lock(2, 0).txn(7).on("sales", "other"));
        afterRead = () -> world.locks.remove(1L);

        ReleaseResult result = replica.manualReleases()
                .release(
                        new ReleaseRequest(Subject.lock(1), "checked", true, "ann", Optional.empty()),
                        new ManualReleases.Reported(Optional.empty(), Optional.empty()));

        assertThat(result).isEqualTo(new ReleaseResult.Gone());
        assertThat(world.transactions).containsKey(7L);
    }

    /** A command has seen no heartbeat arrive, so it leans on a service's report of the very same lock. */
    @ParameterizedTest
    @CsvSource({
        "DEAD, RELEASE, 0, OBSERVE_MODE, true",
        "DEAD, RELEASE, 0, , true",
        "DEAD, RELEASE, 0, CLOCK_SHIFT, false",
        "DEAD, RELEASE, 0, PROTECTED, false",
        "DEAD, RELEASE, 1, , false",
        "DEAD, PAGE, 0, , false",
        "ABANDONED, RELEASE, 0, , false"
    })
    void aCommandTrustsTheClockOnlyIfTheServiceDid(
            Verdict verdict, Action action, long earlier, Withheld withheld, boolean released) {
        world.mayBeShifted = true;
        world.put(Row.lock(1, world.now()));
        Replica observing = new Replica(world, Replica.rules(Mode.OBSERVE, Policy.DEFAULT));
        observing.seeWriterDie();
        observing.runFor(3 * SECOND);
        Lock now = observing.lock(1);
        Lock reported = new Lock(
                "prod",
                "1",
                now.state(),
                null,
                now.targets(),
                now.holder(),
                now.acquiredAt(),
                now.lastHeartbeat().minusMillis(earlier),
                null,
                List.of(),
                0,
                verdict,
                action,
                withheld,
                "");

        release(observing.manualReleases(), Optional.of(reported));

        assertThat(world.locks.isEmpty()).isEqualTo(released);
    }

    @ParameterizedTest
    @CsvSource({"31, false, true", "6, false, true", "1, false, false", "31, true, false"})
    void warnsOfAHolderThatMayWakeWhenItsSilentLockVanishes(long minutes, boolean inTransaction, boolean warns) {
        Replica keeping = new Replica(world, Replica.DEFAULTS);
        world.put(Row.lock(1, world.now() - minutes * World.MINUTE).txn(inTransaction ? 7 : 0));
        world.put(Row.lock(2, world.now()).waiting());
        world.open(7, world.now() - (inTransaction ? HOUR : 0), TxnRow.ORDINARY);
        keeping.runFor(SECOND);

        world.locks.clear();
        world.transactions.clear();
        keeping.runFor(2 * SECOND);

        assertThat(keeping.journal)
                .filteredOn(event -> event.is(EventType.ZOMBIE_CLEARED))
                .singleElement()
                .matches(event -> event.data().reason().startsWith("It is gone.")
                        && event.data().reason().contains("may still wake") == warns);
    }

    private static ReleaseResult release(ManualReleases releases, Optional<Lock> open) {
        return releases.release(
                new ReleaseRequest(Subject.lock(1), "checked", false, "ann", Optional.empty()),
                new ManualReleases.Reported(Optional.empty(), open));
    }

    @Test
    void aLookThatIsSlowStillLeadsToARelease() {
        world.put(Row.lock(1, world.now() - HOUR));
        lastLookTakes = 3 * SECOND;

        replica.watcher.step();

        assertThat(world.locks).isEmpty();
    }

    @Test
    void aPersonReleasesNothingBehindAFenceThatHasJustGone() {
        world.put(Row.lock(1, world.now() - HOUR));
        world.tables = () -> world.releasedBehindFence.isEmpty() ? TableCheck.FENCED : TableCheck.PLAIN;

        assertThat(replica.release(1, true)).isInstanceOf(ReleaseResult.Refused.class);
        assertThat(world.locks).containsKey(1L);
    }
}
