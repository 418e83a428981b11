package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Event;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A metastore before Hive 4.0, whose database is nine hours from UTC. */
class ClockShiftTest {
    private static final long ZONE = 9 * HOUR;

    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.ENFORCE);

    @BeforeEach
    void useAnOldMetastore() {
        world.mayBeShifted = true;
        world.zoneOffset = ZONE;
    }

    @ParameterizedTest
    @ValueSource(longs = {ZONE, -ZONE})
    void keepsALockThatMayBeFreshUntilALiveHeartbeatTells(long zone) {
        world.zoneOffset = zone;
        world.put(Row.lock(1, world.now() - ZONE - MINUTE));
        replica.runFor(5 * SECOND);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.CLOCK_SHIFT);
        assertThat(replica.release(1, false)).isInstanceOf(ReleaseResult.Refused.class);

        world.put(Row.lock(2, world.now() - ZONE).on("other"));
        replica.runFor(2 * SECOND);

        assertThat(replica.lock(1).verdict()).isEqualTo(Verdict.HEALTHY);
        assertThat(replica.lock(1).lastHeartbeat().toEpochMilli()).isEqualTo(world.now() - MINUTE - 7 * SECOND);
        replica.runFor(31 * MINUTE);
        assertThat(world.locks).isEmpty();
    }

    @Test
    void releasesOnceALiveHeartbeatShowsNoShift() {
        world.put(Row.lock(1, world.now() - HOUR));
        replica.runFor(5 * SECOND);
        assertThat(world.locks).containsOnlyKeys(1L);

        world.put(Row.lock(2, world.now()).on("other"));
        replica.runFor(2 * SECOND);

        assertThat(world.locks).containsOnlyKeys(2L);
    }

    @Test
    void releasesOnlyWhatIsAbandonedInEveryTimeZone() {
        world.zoneOffset = 0;
        world.put(Row.lock(1, world.now() - 26 * HOUR - 20 * MINUTE));

        replica.runFor(9 * MINUTE);
        assertThat(world.locks).containsOnlyKeys(1L);

        replica.runFor(3 * MINUTE);
        assertThat(world.locks).isEmpty();
    }

    @Test
    void onADatabaseInUtcTakesNoEarlierRunsExitForTheDeathOfALiveLock() {
        world.zoneOffset = 0;
        world.put(Row.lock(1, world.now() - 5 * HOUR));
        replica.witness().seeExit("writer", world.now() - 6 * HOUR, world.now() - HOUR);
        replica.witness().seeRunning("writer", world.now() - HOUR);

        replica.runFor(MINUTE);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.CLOCK_SHIFT);
        assertThat(replica.journal).anyMatch(Event::callsForAPerson);

        world.put(Row.lock(2, world.now() - 5 * HOUR).on("sales", "other"));
        replica.runFor(2 * SECOND);
        assertThat(replica.lock(1).holder().liveness()).isEqualTo(Liveness.ALIVE);
        assertThat(replica.story()).endsWith("zombie.cleared");
    }

    @ParameterizedTest
    @ValueSource(longs = {-5 * HOUR - 45 * MINUTE, 8 * HOUR})
    void learnsAShiftOnADatabaseInUtcAndProvesADeathWithIt(long shift) {
        world.zoneOffset = 0;
        replica.runFor(SECOND);
        world.put(Row.lock(1, world.now() + shift));
        replica.runFor(MINUTE);
        assertThat(replica.lock(1).verdict()).isEqualTo(Verdict.HEALTHY);

        replica.seeWriterDie();
        replica.runFor(3 * SECOND);

        assertThat(world.locks).isEmpty();
    }

    @Test
    void believesNoExitUntilAHeartbeatHasArrivedHoweverWellItFits() {
        world.zoneOffset = 0;
        world.put(Row.lock(1, world.now()));
        replica.seeWriterDie();

        replica.runFor(MINUTE);

        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.CLOCK_SHIFT);
    }

    @Test
    void goesByEachLocksOwnShiftWhereMetastoresDiffer() {
        world.put(Row.lock(1, world.now() - ZONE));
        replica.runFor(SECOND);
        world.put(Row.lock(2, world.now() - ZONE).on("east"));
        replica.runFor(SECOND);
        world.put(Row.lock(3, world.now()).on("west"));
        replica.runFor(MINUTE);

        assertThat(world.locks).containsOnlyKeys(1L, 2L, 3L);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.CLOCK_SHIFT);
        assertThat(List.of(replica.lock(2).verdict(), replica.lock(3).verdict()))
                .containsOnly(Verdict.HEALTHY);
    }

    @Test
    void learnsNothingFromWhatCameDuringALongOutage() {
        replica.runFor(SECOND);
        world.databaseDown = true;
        replica.runFor(20 * MINUTE);
        world.put(Row.lock(1, world.now() - 15 * MINUTE));
        world.databaseDown = false;
        replica.runFor(2 * SECOND);

        assertThat(replica.lock(1).lastHeartbeat().toEpochMilli()).isLessThan(world.now() - 15 * MINUTE);
    }

    @Test
    void throughThriftAloneLearnsTheDatabasesOffsetBeforeItBelievesAnExit() {
        world.mayBeShifted = false;
        long offset = -40 * SECOND;
        world.thriftAlone = true;
        Replica alone = new Replica(world, Replica.DEFAULTS);
        world.put(Row.lock(1, world.now() + offset));
        world.put(Row.lock(2, world.now() - 10 * SECOND + offset).on("other").from("dead"));
        alone.witness().seeExit("writer", world.now() - HOUR, world.now() - 20 * SECOND);
        alone.witness().seeRunning("writer", world.now() - 20 * SECOND);
        alone.witness().seeExit("dead", world.now() - HOUR, world.now());

        alone.runFor(5 * SECOND);
        assertThat(List.of(alone.lock(1).withheld(), alone.lock(2).withheld())).containsOnly(Withheld.CLOCK_SHIFT);

        world.put(Row.lock(3, world.now() + offset).on("third").from("elsewhere"));
        alone.runFor(2 * SECOND);
        assertThat(world.locks).containsOnlyKeys(1L, 3L);
        assertThat(alone.lock(1).holder().liveness()).isEqualTo(Liveness.ALIVE);
    }

    @Test
    void learnsNothingFromHive4() {
        world.mayBeShifted = false;
        replica.runFor(SECOND);
        world.put(Row.lock(1, world.now() - HOUR));
        replica.runFor(2 * SECOND);

        assertThat(world.locks).isEmpty();
    }
}
