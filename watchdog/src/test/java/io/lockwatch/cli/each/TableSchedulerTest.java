package io.lockwatch.cli.each;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.events.Action;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableSchedulerTest {
    private static final long WAIT = 20_000;

    private long now = 1_000_000;

    @Test
    void takesFreeTablesFirstAndComesBack() {
        TableScheduler scheduler = scheduler(1, "a", "b");
        update(scheduler, 0, Map.of("a", 1));
        work(scheduler, "b");
        assertThat(scheduler.next()).isEmpty();

        update(scheduler, 500, Map.of());
        work(scheduler, "a");

        assertThat(scheduler.isOver()).isTrue();
        assertThat(scheduler.outcomes().done()).containsExactly("b", "a");
    }

    @Test
    void givesAllBlockedTablesOneWaitThatRunsDuringOtherWork() {
        TableScheduler scheduler = scheduler(1, "a", "b", "c");
        Map<String, Integer> zombies = Map.of("a", 1, "b", 2);
        update(scheduler, 0, zombies);
        work(scheduler, "c");

        update(scheduler, WAIT - 1, zombies);
        assertThat(scheduler.isOver()).isFalse();
        update(scheduler, 1, zombies);

        assertThat(scheduler.isOver()).isTrue();
        assertThat(scheduler.outcomes().inOneLine()).isEqualTo("1 done, 2 blocked, 0 failed");
    }

    @Test
    void stillWaitsForABusyTableThatWasCaughtUnderTwoCommits() {
        TableScheduler scheduler = scheduler(1, "busy", "slow");
        update(scheduler, 0, Map.of("busy", 1));
        work(scheduler, "slow");

        update(scheduler, 10 * WAIT, Map.of("busy", 900));

        assertThat(scheduler.waitLeft()).isEqualTo(WAIT);
    }

    @Test
    void doesNotStartTheWaitAnewWhenTheHolderChanges() {
        TableScheduler scheduler = scheduler(1, "busy");
        for (int look = 0; look <= 20; look++) {
            assertThat(scheduler.isOver()).isFalse();
            update(scheduler, WAIT / 20, Map.of("busy", look));
            assertThat(scheduler.next()).isEmpty();
        }

        assertThat(scheduler.isOver()).isTrue();
    }

    @Test
    void skipsATableThatBecameBlockedBeforeItsTurn() {
        TableScheduler scheduler = scheduler(1, "a", "b", "c");
        update(scheduler, 0, Map.of());
        work(scheduler, "a");

        update(scheduler, 10 * WAIT, Map.of("b", 1));

        assertThat(scheduler.next()).contains("c");
        assertThat(scheduler.waitLeft()).isEqualTo(WAIT);
    }

    @Test
    void fillsNoMoreThanItsSlotsAndIsNotOverWhileOneRuns() {
        TableScheduler scheduler = scheduler(2, "a", "b", "c");
        update(scheduler, 0, Map.of());
        assertThat(List.of(scheduler.next(), scheduler.next(), scheduler.next()))
                .containsExactly(Optional.of("a"), Optional.of("b"), Optional.empty());
        assertThat(scheduler.outcomes().notRun()).containsExactly("c");

        scheduler.end("b", Optional.of(new TableOutcomes.Failed("b", 3, "exit status 3")));
        work(scheduler, "c");

        assertThat(scheduler.isOver()).isFalse();
        assertThat(scheduler.outcomes().inOneLine()).isEqualTo("1 done, 0 blocked, 1 failed");
    }

    private TableScheduler scheduler(int slots, String... tables) {
        return new TableScheduler(List.of(tables), Duration.ofMillis(WAIT), slots, () -> now);
    }

    private void update(TableScheduler scheduler, long later, Map<String, Integer> lockIds) {
        now += later;
        scheduler.update(table -> Optional.ofNullable(lockIds.get(table)).map(TableSchedulerTest::lock));
    }

    private static void work(TableScheduler scheduler, String expected) {
        assertThat(scheduler.next()).contains(expected);
        scheduler.end(expected, Optional.empty());
    }

    private static Lock lock(int id) {
        Holder holder = new Holder("host", "etl", null, Liveness.UNKNOWN, null, null, null);
        return new Lock(
                "prod",
                Integer.toString(id),
                LockState.ACQUIRED,
                null,
                List.of(),
                holder,
                null,
                null,
                null,
                List.of(),
                0,
                Verdict.HEALTHY,
                Action.NONE,
                null,
                "");
    }
}
