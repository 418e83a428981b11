package io.lockwatch.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileJournalTest {
    private static final Instant NOON = Instant.parse("2026-12-08T12:00:00Z");

    @TempDir
    private Path folder;

    @Test
    void pagesThroughEventsAcrossFiles() throws IOException {
        try (FileJournal journal = open(NOON)) {
            List<Event> written = append(journal, 20);

            assertThat(segments()).hasSizeGreaterThan(3);
            assertThat(journal.after("", 100)).isEqualTo(written);
            for (int i = 0; i < 20; i++) {
                assertThat(journal.after(written.get(i).id(), 5))
                        .isEqualTo(written.subList(i + 1, Math.min(20, i + 6)));
            }
        }
    }

    @Test
    void idsRiseAcrossARestartWithAnEarlierClock() throws IOException {
        try (FileJournal journal = open(NOON)) {
            append(journal, 2);
        }
        try (FileJournal journal = open(NOON.minusSeconds(3_600))) {
            append(journal, 2);

            assertThat(journal.after("", 100)).extracting(Event::id).hasSize(4).isSorted();
        }
    }

    @Test
    void tornOrDamagedLineCostsNoOtherEvent() throws IOException {
        List<Event> expected = new ArrayList<>();
        try (FileJournal journal = open(NOON)) {
            expected.addAll(append(journal, 1));
        }
        Files.writeString(segments().get(0), "garbage\n{}\n{\"specversion\":\"1.", StandardOpenOption.APPEND);

        try (FileJournal journal = open(NOON)) {
            expected.addAll(append(journal, 1));
            List<Event> recalled = new ArrayList<>();
            journal.recall(recalled::add);

            assertThat(recalled).isEqualTo(expected);
        }
    }

    @Test
    void failsWhileItsFolderIsGoneAndRecovers() throws IOException {
        try (FileJournal journal = open(NOON)) {
            append(journal, 1);
            Files.move(folder.resolve("journal"), folder.resolve("away"));
            assertThatThrownBy(() -> append(journal, 1)).isInstanceOf(IOException.class);

            Files.move(folder.resolve("away"), folder.resolve("journal"));
            append(journal, 1);
            assertThat(journal.after("", 100)).hasSize(2);
        }
    }

    /** This line is what release 0.1 stores. It must open in every later release. */
    @Test
    void opensFormat1() throws IOException {
        String line = """
                {"specversion":"1.0","id":"01a2b3c4d5e60000-0000abcd","source":"prod","type":"io.lockwatch.release.intended",\
                "subject":"sales.orders","time":"2026-12-08T03:12:49.000Z","datacontenttype":"application/json",\
                "data":{"source":"prod","lock":{"source":"prod","id":"4711","state":"acquired","txn":null,\
                "targets":[{"db":"sales","table":"orders","partition":null,"type":"exclusive"}],\
                "holder":{"host":"tm-1","user":"etl","agent":"Iceberg-1","liveness":"dead","pod":{"namespace":"data","name":"tm-1"}},\
                "acquiredAt":"2026-12-08T03:12:44.120Z","lastHeartbeat":"2026-12-08T03:12:44.120Z","blockedBy":null,\
                "blocking":["4712"],"waiters":1,"verdict":"dead","action":"release","withheld":null,"why":"OOMKilled."}}}""";
        Files.writeString(
                Files.createDirectory(folder.resolve("journal")).resolve("01a2b3c4d5e60000-0000abcd.jsonl"),
                line + "\n");

        try (FileJournal journal = open(NOON)) {
            assertThat(EventJson.mapper()
                            .writeValueAsString(journal.after("", 1).get(0)))
                    .isEqualTo(line);
        }
    }

    private FileJournal open(Instant now) throws IOException {
        return new FileJournal(folder, Clock.fixed(now, ZoneOffset.UTC), 800);
    }

    private List<Path> segments() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("journal"))) {
            return files.sorted().toList();
        }
    }

    private static List<Event> append(FileJournal journal, int count) throws IOException {
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            events.add(journal.append(EventType.SOURCE_BLIND, EventData.about("prod", "line\nbreak " + i)));
        }
        return events;
    }
}
