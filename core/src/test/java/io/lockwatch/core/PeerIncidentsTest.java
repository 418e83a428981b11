package io.lockwatch.core;

import static io.lockwatch.core.World.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.release.Role;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new leader does about the incidents of the one before. */
class PeerIncidentsTest {
    private final World world = new World();
    private Replica former;
    private Replica next;

    @BeforeEach
    void openAnIncident() {
        world.put(Row.lock(1, world.now() - 10 * MINUTE));
        former = new Replica(world, Replica.ENFORCE);
        former.runFor(0);
        next = new Replica(world, Replica.ENFORCE);
        next.role = Role.FOLLOWER;
        former.journal.forEach(next.watcher.peers()::hear);
    }

    @ParameterizedTest
    @CsvSource({"FOLLOWER, true", "LEADER, false"})
    void closesWhatHasGoneOnlyOnceItLeadsAndHasReadAllHistory(Role role, boolean current) {
        world.put(Row.lock(1, world.now()));
        next.role = role;
        next.watcher.peers().setCurrent(current);
        next.runFor(0);
        world.locks.clear();
        next.runFor(MINUTE);
        assertThat(next.journal).isEmpty();

        next.role = Role.LEADER;

        next.watcher.peers().setCurrent(true);
        next.runFor(MINUTE);

        assertThat(next.story()).containsExactly("zombie.cleared");
        assertThat(next.journal.get(0).data().openedAt())
                .isEqualTo(former.journal.get(0).time());
    }

    /** The former leader may have died before its page left. */
    @Test
    void reportsWhatIsStillThereAsItsOwn() {
        takeOver();
        world.locks.clear();
        next.runFor(MINUTE);

        assertThat(next.story()).containsExactly("zombie.detected", "zombie.cleared");
        assertThat(next.journal.get(1).data().openedAt()).isNull();
    }

    @Test
    void closesTheIncidentOfALockThatItReleasesWithoutAPage() {
        next.seeWriterDie();
        takeOver();

        assertThat(next.story()).endsWith("release.done", "zombie.cleared");
        assertThat(next.journal.get(next.journal.size() - 1).data().openedAt()).isNotNull();
    }

    @Test
    void endsTheFormerLeadersBlindness() {
        world.databaseDown = true;
        former.runFor(2_000);
        world.databaseDown = false;
        former.journal.forEach(next.watcher.peers()::hear);

        takeOver();

        assertThat(next.story()).containsOnlyOnce("source.recovered");
    }

    @Test
    void blindnessThatAnotherReplicaHasEndedIsReportedAgainByABlindLeader() {
        world.databaseDown = true;
        former.runFor(2_000);
        former.watcher
                .peers()
                .hear(Event.of(
                        "other",
                        Instant.ofEpochMilli(world.now()),
                        EventType.SOURCE_RECOVERED,
                        EventData.about("prod", "It can see.")));

        former.runFor(MINUTE);

        assertThat(former.story())
                .containsExactly("zombie.detected", "source.blind", "source.recovered", "source.blind");
    }

    @Test
    void formerLeaderLeavesALockThatIsStillThereToTheLeaderAndStaleRowsClearNothing() {
        former.role = Role.FOLLOWER;
        world.put(Row.lock(1, world.now()));
        former.runFor(MINUTE);
        world.readOnly = true;
        world.locks.clear();
        former.runFor(MINUTE);
        assertThat(former.story()).containsExactly("zombie.detected");

        world.readOnly = false;
        former.runFor(MINUTE);

        assertThat(former.story()).containsExactly("zombie.detected", "zombie.cleared");
    }

    private void takeOver() {
        next.watcher.peers().setCurrent(true);
        next.role = Role.LEADER;
        next.runFor(MINUTE);
    }
}
