package io.lockwatch.core;

import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Rules;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that rest on a lock's table: overdue behind the fence, and commit-in-flight without it. */
class OverdueTest {
    private static final Rules LISTED =
            new Rules("prod", Mode.ENFORCE, Policies.ABANDONING, List.of(), List.of("sales.*"), List.of());

    private final World world = new World();

    @Test
    void commitLockThatBlocksSomeoneGoesAfterFencedHoldEvenIfItsPodRunsAndPodsAreBlind() {
        Replica replica = blockedBy(Row.lock(1, world.now()), LISTED);
        replica.witness().seeRunning("writer", world.now() - MINUTE);
        replica.witness().goBlind();

        replica.runWhilePolling(2, 15 * SECOND - 1);
        assertThat(world.locks).containsKey(1L);
        replica.runFor(1);

        assertThat(world.locks).containsOnlyKeys(2L);
        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.RELEASE_DONE))
                .singleElement()
                .satisfies(event -> assertThat(event.data().lock().verdict()).isEqualTo(Verdict.OVERDUE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"unlisted", "unfenced", "other client", "shared", "partition", "two parts", "no waiter"})
    void staysIfOneConditionIsMissing(String missing) {
        Row held = Row.lock(1, world.now());
        Replica replica = blockedBy(
                switch (missing) {
                    case "other client" -> held.agent("Unknown");
                    case "shared" -> held.type("w");
                    case "partition" -> held.on("sales", "orders", "day=1");
                    default -> held;
                },
                missing.equals("unlisted") ? Replica.ENFORCE : LISTED);
        switch (missing) {
            case "unfenced" -> world.tables = () -> TableCheck.PLAIN;
            case "two parts" -> world.put(held, Row.lock(1, world.now()).part(2).on("sales", "other"));
            case "no waiter" -> world.locks.remove(2L);
            default -> assertThat(world.locks).hasSize(2);
        }

        replica.runWhilePolling(2, 25 * SECOND);

        assertThat(replica.lock(1).verdict()).isEqualTo(Verdict.HEALTHY);
    }

    @Test
    void fenceIsCheckedAgainAfterTheReport() {
        Replica replica = blockedBy(Row.lock(1, world.now()), LISTED);
        world.tables = () -> replica.journal.isEmpty() ? TableCheck.FENCED : TableCheck.PLAIN;

        replica.runWhilePolling(2, 29 * SECOND);

        assertThat(world.locks).containsKey(1L);
        assertThat(replica.story())
                .containsExactly("zombie.detected", "release.intended", "release.failed", "zombie.cleared");
    }

    @Test
    void noReleaseRestsOnAFenceThatWasOnlySeenEarlier() {
        Replica replica = blockedBy(Row.lock(1, world.now()), LISTED);
        world.tables = () -> TableCheck.PLAIN;
        world.fenceSeenEarlier = true;

        replica.runWhilePolling(2, 29 * SECOND);

        assertThat(replica.release(1, false)).isInstanceOf(ReleaseResult.Refused.class);
        assertThat(world.locks).containsKey(1L);
    }

    @Test
    void fenceThatComesLaterIsNoticed() {
        Replica replica = blockedBy(Row.lock(1, world.now()), LISTED);
        world.tables = () -> TableCheck.PLAIN;
        replica.runWhilePolling(2, 30 * SECOND);

        world.tables = () -> TableCheck.FENCED;
        replica.runWhilePolling(2, 5 * SECOND);

        assertThat(world.locks).containsOnlyKeys(2L);
    }

    @Test
    void deadWritersLockWaitsForACommitInFlightAndAPersonNeedsForce() {
        world.put(Row.lock(1, world.now()));
        world.put(Row.lock(2, world.now()).on("sales", "other"));
        world.tables = () -> TableCheck.BEING_WRITTEN;
        Replica replica = new Replica(world, Replica.ENFORCE);
        replica.runFor(0);
        replica.seeWriterDie();

        replica.runFor(MINUTE);
        assertThat(replica.lock(1).withheld()).isEqualTo(Withheld.COMMIT_IN_FLIGHT);
        assertThat(replica.story()).filteredOn("release.withheld"::equals).hasSize(2);
        assertThat(replica.release(2, false)).isInstanceOf(ReleaseResult.Refused.class);
        assertThat(replica.release(2, true)).isInstanceOf(ReleaseResult.Released.class);

        world.tables = () -> TableCheck.PLAIN;
        replica.runFor(250);
        assertThat(world.locks).isEmpty();
    }

    @Test
    void personsReleaseLooksForACommitInFlightByItself() {
        world.put(Row.lock(1, world.now() - 60 * MINUTE));
        world.tables = () -> TableCheck.BEING_WRITTEN;
        Replica replica = new Replica(world, Replica.rules(Mode.OBSERVE, Policies.ABANDONING));

        assertThat(replica.release(1, false)).isInstanceOf(ReleaseResult.Refused.class);
        assertThat(world.locks).containsKey(1L);
    }

    private Replica blockedBy(Row held, Rules rules) {
        world.tables = () -> TableCheck.FENCED;
        world.put(held);
        world.put(Row.lock(2, world.now()).waiting().from("other"));
        return new Replica(world, rules);
    }
}
