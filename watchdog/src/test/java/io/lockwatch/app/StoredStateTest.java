package io.lockwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.audit.AuditTask;
import io.lockwatch.config.ConfigFile;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.journal.JournalReader;
import io.lockwatch.journal.consumers.AlertDispatcher;
import io.lockwatch.journal.consumers.LostCommits;
import io.lockwatch.lab.standin.StandIn;
import io.lockwatch.replicas.Pause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These files are what release 0.1 stores beside the journal. They must open in every later release. */
class StoredStateTest {
    private static final String BLIND = """
            {"specversion":"1.0","id":"01a2b3c4d5e60000-0000abcd","source":"prod","type":"io.lockwatch.source.blind",\
            "time":"2026-12-08T03:12:49.000Z","datacontenttype":"application/json","data":{"source":"prod","reason":"Down."}}""";

    @TempDir
    private Path folder;

    @Test
    void opensPauseFormat1() throws IOException {
        Files.writeString(folder.resolve("pause.json"), "{\"paused\":true,\"version\":1796699569000}");

        assertThat(new Pause(folder, Optional.empty(), (type, data) -> null).isPaused())
                .isTrue();
    }

    @Test
    void opensAuditMarkFormat1() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("audit")).resolve("default.json"),
                "{\"format\":1,\"until\":1796699569000}");
        MetastoreSettings metastore = MetastoreSettings.of(
                DatabaseLogin.of("jdbc:mysql://db/hive", Optional.of("lockwatch"), Optional.empty()), List.of());

        assertThat(new AuditTask(metastore, folder, (type, data) -> null, () -> 0)
                        .auditor()
                        .reportedUntil())
                .hasValue(1_796_699_569_000L);
    }

    @Test
    void opensBookmarkFormat1AndResendsWhatTheReceiverNeverHeard() throws Exception {
        Files.writeString(
                Files.createDirectory(folder.resolve("delivery")).resolve("receiver-hook.json"), """
                {"format":1,"after":"01a2b3c4d5e60000-0000abcd","unheard":["lockwatch/prod/blind"],"memory":{"open":[{"first":%s,"latest":%1$s}],\
                "offenders":{"prod/table a.b":{"strikes":[{"key":"lockwatch/prod/lock/1","time":"2026-12-08T03:12:49.000Z"}],"calledOut":false}}}}""".formatted(BLIND));
        try (StandIn hook = StandIn.webhook()) {
            Path config = Files.writeString(folder.resolve("config.yaml"), """
                    state-dir: %s
                    metastores: {prod: {url: "jdbc:mysql://db/hive", user: lockwatch}}
                    alerts: {receivers: {hook: {webhook: {url: "%s"}}}}""".formatted(folder, hook.url()));
            JournalReader journal = new FileJournal(folder, Duration.ofDays(1), Instant::now).reader();

            new AlertDispatcher(
                            "hook",
                            ConfigFile.read(config, Map.of()),
                            journal,
                            Optional::empty,
                            new LostCommits(folder, journal))
                    .round();
            new AlertDispatcher(
                            "hook",
                            ConfigFile.read(config, Map.of()),
                            journal,
                            Optional::empty,
                            new LostCommits(folder, journal))
                    .round();

            assertThat(hook.accepted())
                    .extracting(post -> post.json().get("incident").asText())
                    .containsExactly("lockwatch/prod/blind");
        }
    }

    @Test
    void opensLostCommitsFormat1() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("delivery")).resolve("lost-commits.json"), """
                {"format":1,"after":"","losses":{"open":{"lockwatch/prod/commit/x":%s},"acknowledged":{}}}""".formatted(
                        BLIND.replace("source.blind", "commit.lost")));
        JournalReader journal = new FileJournal(folder, Duration.ofDays(1), Instant::now).reader();

        assertThat(new LostCommits(folder, journal).losses().open()).containsOnlyKeys("lockwatch/prod/commit/x");
    }

    @Test
    void lossThatOnlyTheJournalKnowsIsStillOpen() throws IOException {
        FileJournal journal = new FileJournal(folder, Duration.ofDays(1), Instant::now);
        journal.append(EventType.COMMIT_LOST, EventData.aboutSwap("prod", "sales.orders", 1, "a", "b"));

        assertThat(new LostCommits(folder, journal.reader()).losses().open()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"prod, 0", "other, 1"})
    void restartResolvesAnIncidentOnlyIfItsRedissonSourceIsNoLongerWatched(String watched, int pages) throws Exception {
        Files.writeString(
                Files.createDirectory(folder.resolve("delivery")).resolve("receiver-hook.json"), """
    {"format":1,"after":"","unheard":[],"memory":{"open":[{"first":%s,"latest":%1$s}],"offenders":{}}}""".formatted(BLIND));
        try (StandIn hook = StandIn.webhook()) {
            Path config = Files.writeString(folder.resolve("config.yaml"), """
    state-dir: %s
    redisson: {%s: {url: "redis://127.0.0.1", patterns: "*"}}
    alerts: {receivers: {hook: {webhook: {url: "%s"}}}}""".formatted(folder, watched, hook.url()));
            JournalReader journal = new FileJournal(folder, Duration.ofDays(1), Instant::now).reader();

            new AlertDispatcher(
                            "hook",
                            ConfigFile.read(config, Map.of()),
                            journal,
                            Optional::empty,
                            new LostCommits(folder, journal))
                    .round();

            assertThat(hook.accepted()).hasSize(pages);
        }
    }

    @Test
    void pauseThatCouldNotBeJournaledHoldsAndIsJournaledOnTheNextTry() throws IOException {
        List<EventType> attempts = new ArrayList<>();
        Pause pause = new Pause(folder, Optional.empty(), (type, data) -> {
            attempts.add(type);
            if (attempts.size() == 1) {
                throw new IOException("No space left on device");
            }
            return null;
        });

        assertThat(pause.set(true, "x", "a test")).isPresent();
        assertThat(pause.isPaused()).isTrue();
        assertThat(pause.set(true, "x", "a test")).isEmpty();
        assertThat(pause.set(true, "x", "a test")).isEmpty();
        assertThat(attempts).containsExactly(EventType.PAUSED, EventType.PAUSED);
    }
}
