package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.Source;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many writers die at once. */
class BurstTest {
    private static final int DEATHS = 20;

    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.ENFORCE);

    @Test
    void releasesShareTheirSyncsAndEachIntentIsSyncedBeforeItsDelete() {
        List<Long> intendedAtTheDelete = new ArrayList<>();
        world.onDelete = id -> replica.journal.subList(0, replica.synced).stream()
                .filter(event -> event.is(EventType.RELEASE_INTENDED)
                        && event.data().lock().id().equals("" + id))
                .forEach(event -> intendedAtTheDelete.add(id));

        killAll();

        assertThat(world.locks).isEmpty();
        assertThat(intendedAtTheDelete).hasSize(DEATHS).doesNotHaveDuplicates();
        assertThat(replica.syncs).isEqualTo(3);
        assertThat(replica.synced).isEqualTo(replica.journal.size());
    }

    @Test
    void pauseInTheMiddleKeepsTheRest() {
        world.onDelete = id -> replica.paused = id >= 5;

        killAll();

        assertThat(world.locks).hasSize(DEATHS - 5);
        assertThat(replica.story()).filteredOn("release.failed"::equals).hasSize(DEATHS - 5);
        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.RELEASE_FAILED))
                .noneMatch(Event::callsForAPerson);
    }

    @ParameterizedTest
    @CsvSource({"101, 1", "50, 3"})
    void commitThatTurnsUpInTheMiddleKeepsTheRestOnceTheLookIsOld(long millisPerDelete, int released) {
        world.onDelete = id -> {
            world.tables = () -> TableCheck.BEING_WRITTEN;
            world.pass(millisPerDelete);
        };

        killAll();

        assertThat(world.locks).hasSize(DEATHS - released);
    }

    @Test
    void deathsShareTheirReadsAndTheirLooks() {
        killAll();

        assertThat(world.locks).isEmpty();
        assertThat(world.freshReads).hasSizeLessThanOrEqualTo(2).allMatch(subjects -> subjects.size() == DEATHS);
        assertThat(world.looks).containsOnlyOnce(Source.Look.LAST_CHECK).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void aDeleteThatFailsIsFollowedByANewLookAndHoldsNoOtherUp() {
        world.beforeDelete = () -> world.refuseDelete = !world.refuseDelete && world.locks.size() == DEATHS;
        lockAll();
        replica.seeWriterDie();

        replica.runFor(2 * SECOND);

        assertThat(world.locks).containsOnlyKeys(1L);
        assertThat(world.looks).filteredOn(Source.Look.LAST_CHECK::equals).hasSize(2);
    }

    @Test
    void holdersAreNotedBeforeTheLastLookAndNoLongerIfTheFenceHasGone() {
        List<Long> notedAtTheLook = new ArrayList<>();
        world.tables = () -> {
            notedAtTheLook.addAll(world.releasedBehindFence);
            return notedAtTheLook.isEmpty() ? TableCheck.FENCED : TableCheck.PLAIN;
        };
        lockAll();
        replica.seeWriterDie();

        replica.runFor(SECOND);

        assertThat(notedAtTheLook).hasSize(DEATHS);
        assertThat(world.locks).hasSize(DEATHS);
        assertThat(world.releasedBehindFence).isEmpty();
    }

    @Test
    void nothingIsDeletedBehindTheFenceUnlessItsHolderCanBeNoted() {
        world.tables = () -> TableCheck.FENCED;
        world.refuseNote = true;

        killAll();

        assertThat(world.locks).hasSize(DEATHS);
        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.RELEASE_FAILED))
                .isNotEmpty()
                .allMatch(failed ->
                        failed.callsForAPerson() && failed.data().reason().contains("INSERT denied."));
    }

    @Test
    void nothingIsDeletedWhileSyncsFailAndEveryIntentGetsItsOutcome() {
        replica.syncFails = true;
        killAll();
        assertThat(world.locks).hasSize(DEATHS);

        replica.syncFails = false;
        replica.runFor(MINUTE);
        assertThat(world.locks).isEmpty();
        assertThat(replica.journal.stream().map(event -> event.data().intent()).filter(Objects::nonNull))
                .containsExactlyInAnyOrderElementsOf(replica.journal.stream()
                        .filter(event -> event.is(EventType.RELEASE_INTENDED))
                        .map(Event::id)
                        .toList());
    }

    @Test
    void slowDatabaseDoesNotKeepTheWatcherForAWholeBurst() {
        world.beforeDelete = () -> world.pass(1_500);
        lockAll();
        replica.seeWriterDie();
        replica.runFor(0);
        world.pass(2 * SECOND);

        replica.watcher.step();

        assertThat(world.locks).hasSize(DEATHS - 2);
    }

    @Test
    void releasesThatCostBudgetGoOneByOneSoThatTwoCannotBothTakeItsLast() {
        LongStream.of(1, 2)
                .forEach(id -> world.put(Row.lock(id, world.now() - HOUR).on("sales", "t" + id)));

        replica.runFor(0);

        assertThat(replica.story())
                .filteredOn(type -> type.startsWith("release."))
                .containsExactly("release.intended", "release.done", "release.intended", "release.done");
    }

    @Test
    void outcomesThatCouldNotBeWrittenStayAsTheyWereKnown() {
        replica.journalFails = type -> type == EventType.RELEASE_DONE;
        killAll();
        replica.journalFails = type -> false;
        replica.runFor(MINUTE);

        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.RELEASE_DONE))
                .hasSize(DEATHS)
                .allMatch(done -> done.data().reason() == null);
    }

    @Test
    void budgetGoesFirstToLocksThatOthersWaitFor() {
        LongStream.rangeClosed(1, 35)
                .forEach(id -> world.put(Row.lock(id, world.now() - HOUR).on("sales", "t" + id)));
        LongStream.rangeClosed(21, 35)
                .forEach(id -> world.put(Row.lock(100 + id, world.now())
                        .on("sales", "t" + id)
                        .waiting()
                        .from("other")));

        replica.runFor(0);
        assertThat(world.locks.keySet()).filteredOn(id -> id <= 20).hasSize(20);

        replica.runFor(MINUTE);
        assertThat(world.locks.keySet()).filteredOn(id -> id <= 35).hasSize(15).allMatch(id -> id <= 20);
    }

    @Test
    void zombieThatCouldNotBeJournaledIsStillClearedWhenItGoes() {
        replica.journalFails = type -> true;
        world.put(Row.lock(1, world.now() - HOUR));
        replica.runFor(5 * SECOND);
        world.locks.clear();
        replica.runFor(5 * SECOND);

        replica.journalFails = type -> false;
        replica.runFor(5 * SECOND);

        assertThat(replica.story()).containsExactly("zombie.cleared");
    }

    private void lockAll() {
        LongStream.rangeClosed(1, DEATHS)
                .forEach(id -> world.put(Row.lock(id, world.now()).on("sales", "t" + id)));
    }

    private void killAll() {
        lockAll();
        replica.seeWriterDie();
        replica.runFor(10 * SECOND);
    }

    @ParameterizedTest
    @CsvSource({"0", "1"})
    void commitThatTurnsUpWhileThePauseIsSlowToReadKeepsTheRest(int released) {
        replica.whileThePauseIsRead = () -> {
            if (world.locks.size() == DEATHS - released) {
                world.pass(101);
                world.tables = () -> TableCheck.BEING_WRITTEN;
            }
        };

        killAll();

        assertThat(world.locks).hasSize(DEATHS - released);
    }
}
