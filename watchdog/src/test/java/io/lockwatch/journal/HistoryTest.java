package io.lockwatch.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    private static final Instant NOW = Instant.parse("2026-12-08T03:00:00Z");

    @TempDir
    private Path folder;

    private Instant time = NOW;

    @Test
    void mergesOthersEventsInAnyOrderOnceEachAndLeavesOutItsOwnAndTheExpired() throws IOException {
        FileJournal own = journal("own");
        FileJournal other = journal("other");
        Event expired = write(other, Duration.ofDays(-40));
        Event first = write(other, Duration.ofDays(-2));
        Event second = write(other, Duration.ofMinutes(-2));
        Event third = write(own, Duration.ofMinutes(-1));
        Event late = write(other, Duration.ofSeconds(-30));
        Event last = write(own, Duration.ZERO);
        History history = new History(own.reader(), folder.resolve("own"), Duration.ofDays(30));

        assertThat(history.copy(List.of(third, second, expired, first, second), NOW))
                .containsExactly(second, first, second);
        History.Tail tail = history.tail("");
        assertThat(tail.next(10)).containsExactly(first, second, third, last);
        history.copy(List.of(late, second), NOW);

        assertThat(history.first(3, EventFilter.ALL.following(first.id()))).containsExactly(second, third, late);
        assertThat(history.last(2)).containsExactly(late, last);
        assertThat(history.idBeforeLast(1, EventFilter.ALL)).isEqualTo(late.id());
        assertThat(history.idBeforeLast(99, EventFilter.ALL)).isEmpty();
        assertThat(tail.next(10)).containsExactly(late);
        history.expire(NOW.plus(Duration.ofDays(30)));
        assertThat(history.first(10, EventFilter.ALL)).doesNotContain(first).contains(second);
    }

    private FileJournal journal(String name) throws IOException {
        return new FileJournal(folder.resolve(name), Duration.ofDays(30), () -> time);
    }

    private Event write(FileJournal journal, Duration offset) throws IOException {
        time = NOW.plus(offset);
        return journal.append(EventType.PAUSED, EventData.about("lockwatch", offset.toString()));
    }
}
