package io.lockwatch.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Replica;
import io.lockwatch.core.World;
import io.lockwatch.events.Action;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import io.lockwatch.journal.consumers.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final List<EventType> TYPES = List.of(
            EventType.ZOMBIE_DETECTED,
            EventType.RELEASE_WITHHELD,
            EventType.ZOMBIE_CLEARED,
            EventType.ZOMBIE_CLEARED,
            EventType.RELEASE_INTENDED,
            EventType.RELEASE_DONE,
            EventType.RELEASE_FAILED);

    @TempDir
    private Path folder;

    @Test
    void keepsWhatIsOpenOfWatchedSourcesAndReadsOnFromWhereItWasStored() throws IOException {
        FileJournal journal = new FileJournal(folder, Duration.ofDays(1), Instant::now);
        Event open = journal.append(EventType.ZOMBIE_DETECTED, about("prod", 1));
        journal.append(EventType.ZOMBIE_DETECTED, about("prod", 2));
        journal.append(EventType.ZOMBIE_DETECTED, about("gone", 3));
        Event blind = journal.append(EventType.SOURCE_BLIND, EventData.about("prod", "Down."));
        checkpoint(journal).round();
        // Nothing before the checkpoint is read again.
        for (Path file : new Segments(folder.resolve("journal"), EventJson.mapper()).list()) {
            Files.writeString(file, Files.readString(file).replace("zombie.detected", "zombie.whatever"));
        }
        journal.append(EventType.ZOMBIE_CLEARED, about("prod", 2));
        Event intent = journal.append(EventType.RELEASE_INTENDED, about("prod", 4));

        assertThat(checkpoint(journal).events()).containsExactly(open, blind, intent);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void processThatStartsFromItDoesWhatOneWouldThatHadReadTheWholeJournal(long seed) throws IOException {
        Random random = new Random(seed);
        FileJournal journal = new FileJournal(folder, Duration.ofDays(1), Instant::now);
        List<Event> all = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            all.add(journal.appendUnsynced(TYPES.get(random.nextInt(TYPES.size())), about("prod", random.nextInt(30))));
            if (random.nextInt(50) == 0) {
                checkpoint(journal).round();
            }
        }

        assertThat(writtenAfter(checkpoint(journal).events()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(writtenAfter(all));
    }

    /** All the locks have gone, so the process settles and clears what it takes to be open. */
    private static List<String> writtenAfter(List<Event> earlier) {
        Replica replica = new Replica(new World(), Replica.ENFORCE, earlier);
        replica.runFor(World.MINUTE);
        return replica.journal.stream()
                .skip(earlier.size())
                .map(event -> event.type() + event.data().lock().id())
                .toList();
    }

    private Checkpoint checkpoint(FileJournal journal) throws IOException {
        return new Checkpoint(folder, journal.reader(), Set.of("prod"));
    }

    private static EventData about(String source, int id) {
        Lock lock = new Lock(
                source,
                "" + id,
                LockState.ACQUIRED,
                null,
                List.of(new Target("sales", "orders", null, LockType.EXCLUSIVE)),
                new Holder("tm-1", "etl", "Iceberg-1", Liveness.DEAD, null, null, null),
                null,
                null,
                null,
                List.of(),
                0,
                Verdict.DEAD,
                Action.RELEASE,
                null,
                "Because.");
        return EventData.about(source, lock, null, List.of());
    }
}
