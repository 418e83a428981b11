package io.lockwatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.witness.CombinedWitness;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Withheld;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeveralWitnessesTest {
    private final World world = new World();
    private final TestWitness first = new TestWitness(world);
    private final TestWitness second = new TestWitness(world);
    private final Replica replica =
            new Replica(world, Replica.ENFORCE, List.of(), new CombinedWitness(List.of(first, second)));

    @Test
    void oneProofIsEnoughWhenTheOtherWitnessKnowsNothing() {
        world.put(Row.lock(1, world.now()));
        replica.runFor(World.SECOND);
        second.seeExit("writer", world.now() - World.HOUR, world.now());

        replica.runFor(3 * World.SECOND);

        assertThat(world.locks).isEmpty();
    }

    @Test
    void aHolderThatOneWitnessSeesAliveOutweighsAnothersProof() {
        world.put(Row.lock(1, world.now()));
        first.seeExit("writer", world.now() - World.HOUR, world.now());
        second.seeRunning("writer", world.now() - World.HOUR);

        replica.runFor(World.HOUR);

        assertThat(replica.lock(1).holder().liveness()).isEqualTo(Liveness.ALIVE);
    }

    @Test
    void oneBlindWitnessWithholdsAnothersProof() {
        world.put(Row.lock(1, world.now()));
        first.seeExit("writer", world.now() - World.HOUR, world.now());
        second.goBlind();

        replica.runFor(World.MINUTE);

        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.BLIND);
    }

    @Test
    void silenceFreesNothingUntilEveryWitnessHasLookedAgain() {
        world.put(Row.lock(1, world.now() - World.HOUR));
        second.refresher = () -> false;

        replica.runFor(World.MINUTE);

        assertThat(world.locks).containsKey(1L);
    }
}
