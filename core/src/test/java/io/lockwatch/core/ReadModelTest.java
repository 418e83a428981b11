package io.lockwatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Listings;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReadModelTest {
    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.DEFAULTS);

    @Test
    void aReaderThatNeverFinishesHoldsUpNoRelease() {
        world.put(Row.lock(1, world.now()));
        replica.runFor(World.SECOND);
        CompletableFuture<Void> reading = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        // A reader that held up the watcher would give up here, and the test would fail rather than hang.
        CompletableFuture<Integer> reader = CompletableFuture.supplyAsync(() -> replica.read(listings -> {
            reading.complete(null);
            released.orTimeout(30, TimeUnit.SECONDS).join();
            return listings.allLocks().size();
        }));
        reading.join();

        replica.seeWriterDie();
        replica.runFor(3 * World.SECOND);
        assertThat(world.locks).isEmpty();
        released.complete(null);

        assertThat(reader.join())
                .as("the locks in the state that it began with")
                .isEqualTo(1);
        assertThat(replica.lockCount()).isZero();
    }

    @Property(tries = 100, seed = "20261230")
    void showsWhatAFreshProcessWouldShowHoweverManyUpdatesItHasMissed(@ForAll long seed) {
        Random random = new Random(seed);
        World busy = new World();
        Rules observe = Replica.rules(Mode.OBSERVE, Policy.DEFAULT);
        Replica longRunning = new Replica(busy, observe);
        for (int move = 0; move < 60; move++) {
            change(busy, random);
            longRunning.runFor(World.SECOND);
            if (random.nextInt(6) == 0) {
                Replica fresh = new Replica(busy, observe);
                fresh.runFor(0);
                assertThat(longRunning.read(Listings::allLocks)).isEqualTo(fresh.read(Listings::allLocks));
                assertThat(longRunning.read(Listings::allTransactions))
                        .isEqualTo(fresh.read(Listings::allTransactions));
            }
        }
    }

    private static void change(World busy, Random random) {
        long id = 1 + random.nextInt(8);
        Row row = Row.lock(id, busy.now()).txn(random.nextInt(3)).type(random.nextBoolean() ? "w" : "e");
        switch (random.nextInt(7)) {
            case 0, 1 -> busy.locks.remove(id);
            case 2 -> busy.open(1 + random.nextInt(2), busy.now(), TxnRow.ORDINARY);
            case 3 -> busy.transactions.remove(1L + random.nextInt(2));
            case 4 -> busy.version = random.nextBoolean() ? HiveVersion.V4 : HiveVersion.V3_1;
            case 5 -> busy.put(row.waiting().from("other"));
            default -> busy.put(row);
        }
    }
}
