package io.lockwatch.core.locks;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.core.World;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.LockState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LockTableTest {
    private static final List<String[]> PATHS = List.of(
            new String[] {"d"},
            new String[] {"d", "t"},
            new String[] {"d", "u"},
            new String[] {"d", "t", "p"},
            new String[] {"d", "t", "q"},
            new String[] {"e", "t"});

    @Property(tries = 500, seed = "7")
    void graphAgreesWithComparingEveryPair(@ForAll long seed) throws SourceException {
        Random random = new Random(seed);
        World world = new World();
        LockTable streamed = new LockTable();
        for (int move = 0; move < 60; move++) {
            long id = 1 + random.nextInt(20);
            List<Change> changes = new ArrayList<>();
            world.locks.getOrDefault(id, List.of()).forEach(row -> changes.add(new Change.DropLock(id, row.part())));
            world.locks.remove(id);
            if (random.nextInt(4) > 0) {
                world.put(randomRequest(id, random));
                world.locks.get(id).forEach(row -> changes.add(new Change.PutLock(row)));
            }
            streamed.apply(changes);
            streamed.apply(changes);
        }

        List<LockRequest> locks = streamed.locksAfter(0).toList();
        for (LockRequest lock : locks) {
            List<Long> waiters = locks.stream()
                    .filter(other -> naiveBlocker(other, locks).equals(OptionalLong.of(lock.id())))
                    .map(LockRequest::id)
                    .toList();
            assertThat(streamed.graph().blockerOf(lock)).isEqualTo(naiveBlocker(lock, locks));
            assertThat(streamed.graph().waitersOf(lock)).isEqualTo(waiters);
            assertThat(streamed.graph().hasWaiter(lock)).isEqualTo(!waiters.isEmpty());
        }
        assertThat(streamed.replaceAll(world.readAll()))
                .as("what a full read still changes")
                .isEmpty();
    }

    @Test
    void changeAtTheHeadOfALongQueueTouchesFewLocks() {
        LockTable table = new LockTable();
        table.apply(LongStream.rangeClosed(1, 10_000)
                .<Change>mapToObj(
                        id -> new Change.PutLock(Row.lock(id, 1).waiting().build()))
                .toList());

        assertThat(table.apply(List.of(new Change.DropLock(1, 1))))
                .containsExactlyInAnyOrder(Subject.lock(1), Subject.lock(2));
        assertThat(table.apply(
                        List.of(new Change.PutLock(Row.lock(500, 2).waiting().build()))))
                .containsExactly(Subject.lock(500));
    }

    @Test
    void temporaryIdOfHive4NeverShows() {
        LockTable table = new LockTable();

        Set<Subject> touched = table.apply(List.of(
                new Change.PutLock(Row.lock(-93, 1).waiting().build()),
                new Change.DropLock(-93, 1),
                new Change.PutLock(Row.lock(5, 1).waiting().build())));

        assertThat(touched).containsExactly(Subject.lock(5));
        assertThat(table.lockCount()).isEqualTo(1);
    }

    @Test
    void editsThatNobodyTakesKeepNothingOfALockThatCameAndWent() {
        LockTable table = new LockTable();
        TableEdits untaken = new TableEdits();

        for (long id = 1; id <= 1_000; id++) {
            table.apply(List.of(new Change.PutLock(Row.lock(id, 1).build()), new Change.DropLock(id - 1, 1)));
            untaken = untaken.followedBy(table.takeEdits());
        }

        assertThat(untaken.size()).isEqualTo(1);
    }

    private static Row[] randomRequest(long id, Random random) {
        long txn = random.nextBoolean() ? 0 : 1 + random.nextInt(2);
        String state = random.nextInt(3) == 0 ? LockRow.ACQUIRED : LockRow.WAITING;
        return IntStream.rangeClosed(1, 1 + random.nextInt(4))
                .mapToObj(part -> Row.lock(id, 1)
                        .part(part)
                        .txn(txn)
                        .state(state)
                        .on(PATHS.get(random.nextInt(PATHS.size())))
                        .type(String.valueOf("rrwxe".charAt(random.nextInt(5)))))
                .toArray(Row[]::new);
    }

    private static OptionalLong naiveBlocker(LockRequest lock, List<LockRequest> all) {
        return all.stream()
                .filter(other -> lock.state() == LockState.WAITING
                        && other.id() < lock.id()
                        && (lock.txn() == 0 || lock.txn() != other.txn()))
                .filter(other -> lock.rows().stream()
                        .anyMatch(asked -> other.rows().stream().anyMatch(held -> blocks(held, asked))))
                .mapToLong(LockRequest::id)
                .min();
    }

    private static boolean blocks(LockRow held, LockRow asked) {
        boolean overlap = held.db().equals(asked.db())
                && (held.table() == null
                        || asked.table() == null
                        || (held.table().equals(asked.table())
                                && (held.partition() == null
                                        || asked.partition() == null
                                        || held.partition().equals(asked.partition()))));
        String blockers = Map.of("r", "e", "w", "xe", "x", "wxe", "e", "rwxe").get(asked.type());
        return overlap && blockers.contains(held.type()) && !exempt(held, asked) && !exempt(asked, held);
    }

    private static boolean exempt(LockRow onDatabase, LockRow inside) {
        return onDatabase.table() == null
                && onDatabase.type().equals("r")
                && inside.table() != null
                && inside.type().equals("e");
    }
}
