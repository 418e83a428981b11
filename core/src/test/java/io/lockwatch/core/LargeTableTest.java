package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.source.RowLimit;
import io.lockwatch.core.watch.ChangeBatch;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A table that takes several parts to read. */
class LargeTableTest {
    private static final int ROWS = 20_000;

    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.ENFORCE);
    private long sequence;

    @BeforeEach
    void fillTheTable() {
        world.readCost = 1;
        LongStream.rangeClosed(1, ROWS)
                .forEach(id -> world.put(Row.lock(id, world.now()).on("db" + id).from("other")));
    }

    @Test
    void releasesBetweenThePartsOfASlowRead() {
        world.put(Row.lock(1, world.now()));
        world.readCost = 300;
        replica.runFor(12 * SECOND);

        replica.seeWriterDie();
        replica.runFor(2_700);

        assertThat(world.locks).doesNotContainKey(1L);
        assertThat(world.fullReads).isEqualTo(1);
    }

    @Test
    void spendsAtMostHalfItsTimeOnReading() {
        replica.runFor(0);
        world.readCost = 300;
        world.rowsRead = 0;

        replica.runFor(24 * SECOND);

        assertThat(world.rowsRead).isBetween(ROWS, 2 * ROWS);
    }

    @Test
    void owesAnotherPassForAGapInTheMiddleOfOne() {
        replica.runFor(0);
        world.readCost = 50;
        beatFor(SECOND);

        world.locks.remove(1L);
        sequence++;
        beatFor(4 * SECOND);

        assertThat(replica.lockCount()).isEqualTo(ROWS - 1);
    }

    @Test
    void reachesTheLastPartHoweverOftenTheStreamBreaks() {
        replica.runFor(0);
        world.readCost = 50;
        world.locks.remove((long) ROWS);

        for (int gap = 0; gap < 6; gap++) {
            sequence++;
            beatFor(500);
        }

        assertThat(replica.lockCount()).isEqualTo(ROWS - 1);
    }

    @Test
    void readsEverythingAtOnceAfterAFailure() {
        replica.runFor(0);
        world.databaseDown = true;
        replica.runFor(SECOND);
        world.databaseDown = false;
        world.fullReads = 0;

        replica.runFor(3 * SECOND);

        assertThat(world.fullReads).isEqualTo(1);
    }

    @Test
    void goesBlindOnceTheRowsOfAllPartsAreTooMany() {
        replica.runFor(0);
        world.put(LongStream.rangeClosed(0, RowLimit.ROWS - ROWS + 1)
                .mapToObj(part -> Row.lock(1, world.now()).part(part))
                .toArray(Row[]::new));

        replica.runFor(SECOND);

        assertThat(replica.board.health().databaseBlindness().orElseThrow()).contains("lockwatch's limit");
    }

    @Test
    void followsASchemaUpgrade() {
        world.version = HiveVersion.V3_1;
        world.put(Row.lock(1, world.now()).type("w"));
        world.put(Row.lock(2, world.now()).type("w").waiting());
        replica.runFor(0);
        assertThat(replica.lock(2).blockedBy()).isEqualTo("1");

        world.version = HiveVersion.V4;
        replica.runFor(2 * SECOND);

        assertThat(replica.lock(2).blockedBy()).isNull();
    }

    @Test
    void learnsAShiftFromAHeartbeatBetweenTwoPasses() {
        world.mayBeShifted = true;
        world.locks.keySet().removeIf(id -> id > 2_001);
        replica.runFor(6 * MINUTE);

        long beat = world.now();
        world.put(Row.lock(1, beat - 5 * HOUR).from("other"));
        replica.runFor(2 * SECOND);

        assertThat(replica.lock(1).lastHeartbeat().toEpochMilli()).isEqualTo(beat);
    }

    private void beatFor(long millis) {
        for (long passed = 0; passed < millis; passed += 500) {
            replica.watcher.inbox().offer(new ChangeBatch("prod", "s", sequence++, world.now(), true, List.of()));
            replica.runFor(500);
        }
    }
}
