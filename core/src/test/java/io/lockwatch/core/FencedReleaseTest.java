package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.MINUTE;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Rules;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Certainty;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Signature;
import io.lockwatch.events.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each grade of evidence leads to, with and without the fence. Lock 1 is held, and request 2 waits for it. */
class FencedReleaseTest {
    private static final String ICEBERG = "Iceberg-0b1c2d3e-0000-4000-8000-000000000001";
    private static final Rules LISTED =
            new Rules("prod", Mode.ENFORCE, Policy.DEFAULT, List.of(), List.of("sales.*"), List.of());

    private final World world = new World();

    @Test
    void suspectIsPagedAfterFiveSecondsAndKeptForEverWithoutTheFence() {
        Replica replica = blocked(LISTED, ICEBERG, TableCheck.PLAIN);
        replica.witness().suspect("writer");

        replica.runWhilePolling(2, 5 * SECOND - 1);
        assertThat(replica.journal).isEmpty();
        replica.runFor(1);
        assertThat(replica.journal).singleElement().matches(Event::callsForAPerson);
        assertThat(replica.lock(1))
                .extracting(Lock::verdict, Lock::cause, Lock::certainty)
                .containsExactly(Verdict.STALLED, "node-lost", Certainty.SUSPICION);
        assertThat(replica.lock(1).why()).contains("not proven");

        replica.runWhilePolling(2, HOUR);
        assertThat(world.locks).containsKey(1L);
    }

    @ParameterizedTest
    @CsvSource({"PLAIN, true, true", "FENCED, false, true", "FENCED, true, false"})
    void everyClusterIsAskedForANamesakeUnlessSuspicionWouldDo(TableCheck table, boolean listed, boolean asked) {
        Replica replica = blocked(listed ? LISTED : Replica.DEFAULTS, ICEBERG, table);
        replica.witness().mayMissNamesakes = true;
        replica.witness().refresher = () -> false;

        replica.seeWriterDie();
        replica.runWhilePolling(2, 10 * SECOND);
        assertThat(world.locks.containsKey(1L)).isEqualTo(asked);

        replica.witness().refresher = () -> true;
        replica.runWhilePolling(2, 10 * SECOND);
        assertThat(world.locks).containsOnlyKeys(2L);
    }

    @Test
    void suspicionThatEndsSoonPagesNobody() {
        Replica replica = blocked(LISTED, ICEBERG, TableCheck.PLAIN);
        replica.witness().suspect("writer");
        replica.runWhilePolling(2, 4 * SECOND);

        replica.witness().clear("writer");
        replica.runWhilePolling(2, 20 * SECOND);

        assertThat(replica.journal).isEmpty();
    }

    @Test
    void suspectGoesAtOnceBehindTheFenceAndTheSourceIsToldThatItMayWake() {
        Replica replica = blocked(LISTED, ICEBERG, TableCheck.FENCED);

        replica.witness().suspect("writer");
        replica.runFor(0);

        assertThat(world.locks).containsOnlyKeys(2L);
        assertThat(world.releasedBehindFence).containsExactly(1L);
        assertThat(replica.journal).noneMatch(Event::callsForAPerson);
        assertThat(replica.journal.get(0).data().lock())
                .extracting(Lock::verdict, Lock::cause, Lock::certainty)
                .containsExactly(Verdict.OVERDUE, "node-lost", Certainty.SUSPICION);
    }

    @ParameterizedTest
    @ValueSource(strings = {"unlisted", "no waiter", "silent waiter", "blind witness", "no budget"})
    void suspectStaysBehindTheFenceIfOneConditionIsMissing(String missing) {
        Rules rules = switch (missing) {
            case "unlisted" -> Replica.DEFAULTS;
            case "no budget" ->
                new Rules(
                        "prod",
                        Mode.ENFORCE,
                        Policies.abandoning(Optional.empty(), 0),
                        List.of(),
                        List.of("sales.*"),
                        List.of());
            default -> LISTED;
        };
        Replica replica = blocked(rules, ICEBERG, TableCheck.FENCED);
        switch (missing) {
            case "no waiter" -> world.locks.remove(2L);
            case "silent waiter" ->
                world.put(Row.lock(2, world.now() - 11 * SECOND).waiting().from("other"));
            case "blind witness" -> replica.witness().goBlind();
            default -> assertThat(world.locks).hasSize(2);
        }
        replica.runFor(SECOND);

        replica.witness().suspect("writer");
        replica.runFor(8 * SECOND);

        assertThat(world.locks).containsKey(1L);
    }

    @Test
    void fenceFreesAWholePoolOfSuspectsWithoutWaitingForTheBudget() {
        world.tables = () -> TableCheck.FENCED;
        for (int i = 0; i < 200; i++) {
            world.put(Row.lock(2L * i + 1, world.now()).on("sales", "t" + i));
            world.put(Row.lock(2L * i + 2, world.now())
                    .on("sales", "t" + i)
                    .waiting()
                    .from("other"));
        }
        Replica replica = new Replica(world, LISTED);

        replica.witness().suspect("writer");
        replica.runFor(0);

        assertThat(world.releasedBehindFence).hasSize(200);
    }

    @Test
    void suspectedWaiterGoesOnceItHasStoppedAskingAndPagesNobody() {
        Replica replica = blocked(Replica.DEFAULTS, "hive_query", TableCheck.PLAIN);
        replica.witness().suspect("other");

        replica.runFor(10 * SECOND - 1);
        assertThat(world.locks).containsKey(2L);
        replica.runFor(1);

        assertThat(world.locks).containsOnlyKeys(1L);
        assertThat(replica.journal).noneMatch(Event::callsForAPerson);
    }

    @ParameterizedTest
    @CsvSource({
        "FENCED, V4,   Iceberg-1,  false, 0",
        "PLAIN,  V4,   Iceberg-1,  false, 2000",
        "FENCED, V3_1, Iceberg-1,  false, 2000",
        "FENCED, V4,   hive_query, false, 2000",
        "FENCED, V4,   Iceberg-1,  true,  2000"
    })
    void provenDeathSkipsSettleOnlyForAFencedIcebergCommitOnHive4(
            TableCheck tables, HiveVersion version, String agent, boolean byRuleOfThumb, long wait) {
        world.version = version;
        Replica replica = blocked(Replica.DEFAULTS, agent, tables);
        replica.witness().byRuleOfThumb = byRuleOfThumb;
        long diedAt = world.now();

        replica.seeWriterDie();
        replica.runFor(5 * SECOND);

        assertThat(replica.journal)
                .filteredOn(event -> event.is(EventType.RELEASE_DONE))
                .singleElement()
                .satisfies(done -> {
                    assertThat(done.time().toEpochMilli() - diedAt).isEqualTo(wait);
                    assertThat(done.data().lock())
                            .extracting(Lock::verdict, Lock::certainty)
                            .containsExactly(Verdict.DEAD, Certainty.PROOF);
                });
        // Only the fence stands in the way of the dead writer's late call, so it must not be removed.
        assertThat(world.releasedBehindFence).hasSize(tables == TableCheck.FENCED ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({
        "' lw1 i=1.9.0 p=7 s=mj0',       false, true",
        "' lw1 i=1.10.1 p=7 s=mj0 z=new', false, true",
        "' lw1 i=2.0.0 p=7 s=mj0',       false, true",
        "' lw1 i=1.8.1 p=7 s=mj0',       true,  false",
        "' lw1 i=0 p=7 s=mj0',           false, false",
        "' lw1 i=0 p=7 s=mj0',           true,  true",
        "' lw1 i=1.9.0 p=x s=mj0',       false, false",
        "' lw2 i=1.9.0 p=7 s=mj0',       false, false",
        "'',                             false, false"
    })
    void signedVersionDecidesWhetherALockCanGoOverdueAndElseTheList(String signature, boolean listed, boolean goes) {
        Replica replica = blocked(listed ? LISTED : Replica.DEFAULTS, ICEBERG + signature, TableCheck.FENCED);

        replica.runWhilePolling(2, 15 * SECOND);

        assertThat(world.locks.containsKey(1L)).isNotEqualTo(goes);
    }

    @Test
    void signatureNamesTheJobAndItsYarnApplication() {
        Replica replica =
                blocked(LISTED, ICEBERG + " lw1 i=1.10.1 p=7 s=rs y=1798000000000_0042 j=orders", TableCheck.PLAIN);

        assertThat(replica.lock(1).holder().job()).isEqualTo("orders");
        assertThat(replica.lock(1).holder().signature())
                .isEqualTo(new Signature(
                        "1.10.1", 7, Instant.ofEpochSecond(1), null, "application_1798000000000_0042", "orders"));
    }

    @Test
    void slowCommitPagesAfterCommitHoldAndStaysOpenWhileWaitersComeAndGo() {
        Replica replica = blocked(Replica.DEFAULTS, ICEBERG, TableCheck.PLAIN);

        replica.runWhilePolling(2, 30 * SECOND - 1);
        assertThat(replica.journal).isEmpty();
        replica.runFor(1);
        assertThat(replica.lock(1))
                .extracting(Lock::verdict, Lock::cause, Lock::certainty)
                .containsExactly(Verdict.LONG_HOLD, "slow-commit", null);

        world.locks.remove(2L);
        replica.runFor(3 * MINUTE);
        assertThat(replica.story()).containsExactly("zombie.detected", "zombie.waiters");
        assertThat(replica.journal.get(0).callsForAPerson()).isTrue();
    }

    @Test
    void slowCommitThatNobodyWaitsForPagesNobody() {
        world.put(Row.lock(1, world.now()));
        Replica replica = new Replica(world, Replica.DEFAULTS);

        replica.runFor(4 * MINUTE);

        assertThat(replica.journal).isEmpty();
    }

    @Test
    void forcedReleaseOnAFencedTableTellsTheSourceThatTheHolderMayWake() {
        Replica replica = blocked(Replica.DEFAULTS, ICEBERG, TableCheck.FENCED);

        replica.release(1, true);

        assertThat(world.releasedBehindFence).containsExactly(1L);
    }

    private Replica blocked(Rules rules, String agent, TableCheck tables) {
        world.tables = () -> tables;
        world.put(Row.lock(1, world.now()).agent(agent));
        world.put(Row.lock(2, world.now()).waiting().from("other"));
        Replica replica = new Replica(world, rules);
        replica.runFor(0);
        return replica;
    }
}
