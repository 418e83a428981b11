package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.time.Ticker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Releases that rest on what the witness has not seen. */
class FreshEvidenceTest {
    private final World world = new World();
    private final Replica replica = new Replica(world, Replica.ENFORCE);
    private final TestWitness witness = replica.witness();

    @Test
    void theLookForNamesakesBeginsAtTheExitAndSoAddsNothingToSettle() {
        List<Long> questions = new ArrayList<>();
        witness.refresher = () -> questions.add(world.now());
        witness.ageOfAnswer =
                () -> world.now() - questions.get(0) < SECOND ? Ticker.NEVER : world.now() - questions.get(0);
        die();

        replica.runFor(2 * SECOND);

        assertThat(world.locks).isEmpty();
        assertThat(witness.waitedFor).as("the watcher waits for no answer").isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, true", "1, false"})
    void aQuestionFromBeforeTheExitDoesNotCount(long before, boolean isReleased) {
        die();
        long askedAt = world.now() - before;
        witness.ageOfAnswer = () -> world.now() - askedAt;

        replica.runFor(3 * SECOND);

        assertThat(world.locks.isEmpty()).isEqualTo(isReleased);
    }

    @ParameterizedTest
    @CsvSource({"4000, true", "4001, false"})
    void anOldQuestionDoesNotCount(long age, boolean isReleased) {
        world.put(Row.lock(1, world.now() - HOUR));
        witness.ageOfAnswer = () -> age;

        replica.runFor(3 * SECOND);

        assertThat(world.locks.isEmpty()).isEqualTo(isReleased);
    }

    private void die() {
        witness.mayMissNamesakes = true;
        world.put(Row.lock(1, world.now()));
        replica.runFor(SECOND);
        replica.seeWriterDie();
    }
}
