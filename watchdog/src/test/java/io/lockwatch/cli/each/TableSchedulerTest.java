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
        TableScheduler rota = rota(1, "a", "b");
        see(rota, 0, Map.of("a", 1));
        work(rota, "b");
        assertThat(rota.next()).isEmpty();

        see(rota, 500, Map.of());
        work(rota, "a");

        assertThat(rota.isOver()).isTrue();
        assertThat(rota.tally().done()).containsExactly("b", "a");
    }

    @Test
    void givesAllBlockedTablesOneWaitThatRunsDuringOtherWork() {
        TableScheduler rota = rota(1, "a", "b", "c");
        Map<String, Integer> zombies = Map.of("a", 1, "b", 2);
        see(rota, 0, zombies);
        work(rota, "c");

        see(rota, WAIT - 1, zombies);
        assertThat(rota.isOver()).isFalse();
        see(rota, 1, zombies);

        assertThat(rota.isOver()).isTrue();
        assertThat(rota.tally().inOneLine()).isEqualTo("1 done, 2 blocked, 0 failed");
    }

    @Test
    void stillWaitsForABusyTableThatWasCaughtUnderTwoCommits() {
        TableScheduler rota = rota(1, "busy", "slow");
        see(rota, 0, Map.of("busy", 1));
        work(rota, "slow");

        see(rota, 10 * WAIT, Map.of("busy", 900));

        assertThat(rota.waitLeft()).isEqualTo(WAIT);
    }

    @Test
    void doesNotStartTheWaitAnewWhenTheHolderChanges() {
        TableScheduler rota = rota(1, "busy");
        for (int look = 0; look <= 20; look++) {
            assertThat(rota.isOver()).isFalse();
            see(rota, WAIT / 20, Map.of("busy", look));
            assertThat(rota.next()).isEmpty();
        }

        assertThat(rota.isOver()).isTrue();
    }

    @Test
    void skipsATableThatBecameBlockedBeforeItsTurn() {
        TableScheduler rota = rota(1, "a", "b", "c");
        see(rota, 0, Map.of());
        work(rota, "a");

        see(rota, 10 * WAIT, Map.of("b", 1));

        assertThat(rota.next()).contains("c");
        assertThat(rota.waitLeft()).isEqualTo(WAIT);
    }

    @Test
    void fillsNoMoreThanItsSlotsAndIsNotOverWhileOneRuns() {
        TableScheduler rota = rota(2, "a", "b", "c");
        see(rota, 0, Map.of());
        assertThat(List.of(rota.next(), rota.next(), rota.next()))
                .containsExactly(Optional.of("a"), Optional.of("b"), Optional.empty());
        assertThat(rota.tally().notRun()).containsExactly("c");

        rota.end("b", Optional.of(new TableOutcomes.Failed("b", 3, "exit status 3")));
        work(rota, "c");

        assertThat(rota.isOver()).isFalse();
        assertThat(rota.tally().inOneLine()).isEqualTo("1 done, 0 blocked, 1 failed");
    }

    private TableScheduler rota(int slots, String... tables) {
        return new TableScheduler(List.of(tables), Duration.ofMillis(WAIT), slots, () -> now);
    }

    private void see(TableScheduler rota, long later, Map<String, Integer> lockIds) {
        now += later;
        rota.see(table -> Optional.ofNullable(lockIds.get(table)).map(TableSchedulerTest::lock));
    }

    private static void work(TableScheduler rota, String expected) {
        assertThat(rota.next()).contains(expected);
        rota.end(expected, Optional.empty());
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
