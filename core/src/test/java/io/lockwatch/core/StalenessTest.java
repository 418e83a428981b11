package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Listings;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.events.Verdict;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Streams that lose or repeat changes, and time in which nobody could send a heartbeat. */
class StalenessTest {
    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.ENFORCE);
    private long sequence;

    @BeforeEach
    void startStreaming() {
        replica.runFor(0);
        beatFor(2 * SECOND);
        world.fullReads = 0;
    }

    @Test
    void appliesChangesWithoutReadingAndHealsWhatTheStreamLost() {
        world.put(Row.lock(1, world.now()));
        world.put(Row.lock(2, world.now()));
        send(
                "s",
                sequence++,
                world.now(),
                new Change.PutLock(world.locks.get(1L).get(0)));

        beatFor(20 * SECOND);
        assertThat(replica.lockCount()).isEqualTo(1);
        assertThat(world.fullReads).isZero();

        beatFor(10 * SECOND);
        assertThat(replica.lockCount()).isEqualTo(2);
    }

    @Test
    void healsALargeTableInParts() {
        LongStream.rangeClosed(1, 5_000)
                .forEach(id -> world.put(Row.lock(id, world.now()).on("db" + id).from("other")));
        sequence++;
        beatFor(SECOND);
        world.fullReads = 0;
        List.of(1L, 2_000L, 2_001L, 5_000L).forEach(world.locks::remove);
        world.put(Row.lock(-7, world.now()).on("below"));
        world.put(Row.lock(9_000, world.now()).on("above"));

        beatFor(32 * SECOND);

        assertThat(replica.read(Listings::allLocks))
                .extracting(lock -> Long.valueOf(lock.id()))
                .containsExactlyElementsOf(world.locks.keySet());
        assertThat(world.fullReads).isZero();
    }

    @Test
    void reportsNothingOnTheStreamsWordAlone() {
        world.put(Row.lock(1, world.now()));
        send(
                "s",
                sequence++,
                world.now(),
                new Change.PutLock(Row.lock(1, world.now() - 10 * MINUTE).build()));

        beatFor(SECOND);

        assertThat(replica.journal).isEmpty();
        assertThat(replica.lock(1).verdict()).isEqualTo(Verdict.HEALTHY);
    }

    @Test
    void readsAgainAfterAGapANewStreamOrAnIncompleteBatch() {
        sequence++;
        beatFor(SECOND);
        assertThat(world.fullReads).isEqualTo(1);

        replica.watcher.inbox().offer(new ChangeBatch("prod", "s", sequence++, world.now(), false, List.of()));
        beatFor(SECOND);
        assertThat(world.fullReads).isEqualTo(2);

        send("restarted", sequence, world.now());
        replica.runFor(SECOND);
        assertThat(world.fullReads).isEqualTo(3);
    }

    @Test
    void ignoresReplayedAndLateBatches() {
        Change stale = new Change.PutLock(Row.lock(1, world.now()).build());

        send("s", 0, world.now(), stale);
        send("s", sequence, world.now() - MINUTE, stale);
        replica.runFor(0);

        assertThat(replica.lockCount()).isZero();
    }

    @Test
    void pollsOnceTheStreamFallsSilent() {
        replica.runFor(14 * SECOND);

        assertThat(replica.watcher.isStreaming()).isFalse();
        assertThat(world.fullReads).isEqualTo(11);
    }

    @Test
    void silenceDoesNotCountWhileTheDatabaseIsDown() {
        world.put(Row.lock(1, world.now()).waiting());
        replica.runFor(30 * SECOND);

        world.databaseDown = true;
        replica.runFor(HOUR);
        world.databaseDown = false;

        assertWaiterGetsItsRemainingMinute();
        assertThat(replica.story()).startsWith("source.blind", "source.recovered");
    }

    @Test
    void silenceDoesNotCountWhileTheMetastoreIsDown() {
        world.put(Row.lock(1, world.now()).waiting());
        replica.runFor(30 * SECOND);

        world.thriftDown = true;
        replica.runFor(HOUR);
        world.thriftDown = false;

        assertWaiterGetsItsRemainingMinute();
    }

    @Test
    void silenceDoesNotCountWhileTheDatabaseIsReadOnly() {
        world.put(Row.lock(1, world.now()).waiting());
        replica.runFor(30 * SECOND);

        world.readOnly = true;
        replica.runFor(HOUR);
        world.readOnly = false;

        assertWaiterGetsItsRemainingMinute();
    }

    @Test
    void silenceDoesNotCountTheHoursThatTheClockJumpsOver() {
        world.put(Row.lock(1, world.now()).waiting());
        replica.runFor(30 * SECOND);

        world.stepDatabaseClock(5 * HOUR);

        assertWaiterGetsItsRemainingMinute();
    }

    @Test
    void remembersMoreOutagesThanItLists() {
        world.put(Row.lock(1, world.now()).waiting());
        replica.runFor(30 * SECOND);

        for (int outage = 0; outage < 200; outage++) {
            world.thriftDown = true;
            replica.runFor(10 * SECOND);
            world.thriftDown = false;
            replica.runFor(0);
        }

        assertWaiterGetsItsRemainingMinute();
    }

    private void assertWaiterGetsItsRemainingMinute() {
        replica.runFor(59 * SECOND);
        assertThat(replica.lock(1).verdict()).isEqualTo(Verdict.HEALTHY);
        replica.runFor(4 * SECOND);
        assertThat(world.locks).isEmpty();
    }

    private void beatFor(long millis) {
        for (long passed = 0; passed < millis; passed += SECOND) {
            send("s", sequence++, world.now());
            replica.runFor(SECOND);
        }
    }

    private void send(String stream, long number, long sentAt, Change... changes) {
        replica.watcher.inbox().offer(new ChangeBatch("prod", stream, number, sentAt, true, List.of(changes)));
    }
}
