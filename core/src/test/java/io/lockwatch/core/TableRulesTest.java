package io.lockwatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Rules;
import io.lockwatch.core.board.TableRule;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRulesTest {
    private static final Policy NEVER = Policies.abandoning(Optional.empty(), 10);

    private final World world = new World();
    private final long longAgo = world.now() - World.HOUR;

    @Test
    void oneDatabaseIsEnforcedWhileTheRestIsObservedAndTheFirstMatchWins() {
        world.put(Row.lock(1, longAgo).on("SALES", "orders"));
        world.put(Row.lock(2, longAgo).on("sales", "ledger"));
        world.put(Row.lock(3, longAgo).on("hr", "pay"));
        Replica replica = run(Mode.OBSERVE, rule("sales.ledger", Mode.OBSERVE), rule("sales.*", Mode.ENFORCE));

        assertThat(world.locks).containsOnlyKeys(2L, 3L);
        assertThat(replica.lock(2).rule()).isEqualTo("sales.ledger");
        assertThat(replica.lock(3).rule()).isNull();
        assertThat(replica.lock(3).withheld()).isEqualTo(Withheld.OBSERVE_MODE);
    }

    @Test
    void lockOnSeveralTablesTakesTheMostCarefulModeAndPolicy() {
        world.put(
                Row.lock(1, longAgo).on("sales", "a"),
                Row.lock(1, longAgo).part(2).on("hr", "a"));
        world.put(
                Row.lock(2, longAgo).on("sales", "b"),
                Row.lock(2, longAgo).part(2).on("paimon", "b"));
        world.put(
                Row.lock(3, longAgo).on("sales", "c"),
                Row.lock(3, longAgo).part(2).on("web", "c"));
        Replica replica = run(
                Mode.ENFORCE,
                rule("sales.*", Mode.ENFORCE),
                rule("hr.*", Mode.OBSERVE),
                new TableRule("paimon.*", Mode.ENFORCE, NEVER));

        assertThat(world.locks).containsOnlyKeys(1L, 2L);
        assertThat(replica.lock(1).rule()).isEqualTo("hr.*");
        assertThat(replica.lock(2).verdict()).isEqualTo(Verdict.STALLED);
    }

    @ParameterizedTest
    @CsvSource({
        "sales.*, OBSERVE, true",
        "sales, OBSERVE, true",
        "sales.orders, OBSERVE, false",
        "sales.orders, ENFORCE, true"
    })
    void lockOnADatabaseGoesOnlyIfAllItsTablesAreEnforced(String match, Mode topLevel, boolean released) {
        world.put(Row.lock(1, longAgo).on("sales"));
        run(topLevel, rule(match, Mode.ENFORCE));

        assertThat(world.locks.isEmpty()).isEqualTo(released);
    }

    @Test
    void oneObservedTableKeepsALockOnItsDatabase() {
        world.put(Row.lock(1, longAgo).on("sales"));
        run(Mode.ENFORCE, rule("sales.orders", Mode.ENFORCE), rule("sales.ledger", Mode.OBSERVE));

        assertThat(world.locks).containsKey(1L);
    }

    @Test
    void newRulesApplyToALockThatHasNoNews() {
        world.put(Row.lock(1, longAgo));
        Replica replica = run(Mode.OBSERVE);

        replica.watcher.adopt(rules(Mode.OBSERVE, rule("sales.*", Mode.ENFORCE)));
        replica.runFor(0);

        assertThat(world.locks).isEmpty();
    }

    @Test
    void switchToObserveStopsAReleaseWhoseIntentIsWritten() {
        world.put(Row.lock(1, longAgo));
        Replica replica = new Replica(world, rules(Mode.ENFORCE));
        replica.journalFails = type -> {
            if (type == EventType.RELEASE_INTENDED) {
                replica.watcher.adopt(rules(Mode.OBSERVE));
            }
            return false;
        };
        replica.runFor(World.MINUTE);

        assertThat(replica.story()).contains("release.intended").doesNotContain("release.done");
        assertThat(world.locks).containsKey(1L);
    }

    private Replica run(Mode topLevel, TableRule... tables) {
        Replica replica = new Replica(world, rules(topLevel, tables));
        replica.runFor(World.SECOND);
        return replica;
    }

    private static Rules rules(Mode topLevel, TableRule... tables) {
        return new Rules("prod", topLevel, Policies.ABANDONING, List.of(), List.of(), List.of(tables));
    }

    private static TableRule rule(String match, Mode mode) {
        return new TableRule(match, mode, Policies.ABANDONING);
    }
}
