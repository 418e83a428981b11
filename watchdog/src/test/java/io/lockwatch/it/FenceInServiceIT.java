package io.lockwatch.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.core.Row;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventType;
import io.lockwatch.lab.Finished;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.standin.StandIn;
import io.lockwatch.plugin.FenceState.Kind;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.audit.FencePreview;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.DatabaseKind;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a running lockwatch and a DBA's commands make of the fence, on each database. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
record FenceInServiceIT(DatabaseKind kind) {
    @ParameterizedTest
    @ValueSource(strings = {"remove --force", "exempt sales.orders --force"})
    void nextBatchStopsWhenTheFenceIsTakenAwayByForce(String command) throws SourceException {
        FenceDatabase database = FenceDatabase.proven(kind);
        LongStream.of(7, 8, 9).forEach(id -> hold(database, id));
        try (JdbcMetastore service = service(database)) {
            assertThat(deleteBehindFence(service, 7, 8)).isTrue();
            assertThat(database.command("remove").err()).contains("lock 7 on", "lock 8 on");

            assertThat(database.command(command.split(" ")).status()).isZero();

            assertThat(deleteBehindFence(service, 9)).isFalse();
        }
    }

    @Test
    void holderThatWasReleasedBehindTheFenceStopsItsRemovalAndAnExemptionUntilForced() throws SourceException {
        FenceDatabase database = FenceDatabase.proven(kind);
        database.createTable(2, "other");
        assertThat(releaseBehindFence(database)).isTrue();
        assertThat(deleteBehindFence(database))
                .as("a second leader, which comes too late")
                .isFalse();

        Stack.Result removal = database.command("remove");
        Finished script = database.applySql("--remove");

        assertThat(removal.status()).isEqualTo(1);
        assertThat(List.of(removal.err(), script.err()))
                .allMatch(error -> error.contains("etl on sleeper (lock 7 on sales.orders)"));
        assertThat(database.<List<?>>administer(fence -> fence.exempt("sales.orders", false)))
                .hasSize(1);
        assertThat(database.<List<?>>administer(fence -> fence.exempt("sales.other", false)))
                .isEmpty();
        database.assertGuardsFirstCommit();

        assertThat(database.<List<?>>administer(fence -> fence.remove(true))).isEmpty();
        assertThat(database.objects()).isEmpty();
    }

    @Test
    void holderOfOverADayAgoStopsNothing() throws SourceException {
        FenceDatabase database = FenceDatabase.proven(kind);
        releaseBehindFence(database);
        database.sql("UPDATE LOCKWATCH_FENCE_LOG SET NOTED_AT = NOTED_AT - 86402000 WHERE KIND = 'released'");

        assertThat(database.<List<?>>administer(fence -> fence.remove(false))).isEmpty();
        assertThat(database.state().state()).isEqualTo(Kind.ABSENT);
    }

    @Test
    void releaseThatLeansOnTheFenceDeletesNothingOnceTheTableIsNoLongerFenced() throws SourceException {
        FenceDatabase database = FenceDatabase.proven(kind);
        database.administer(fence -> fence.exempt("sales.orders", false));

        assertThat(releaseBehindFence(database)).isFalse();
        assertThat(database.column("SELECT 1 FROM \"HIVE_LOCKS\"")).hasSize(1);
        assertThat(database.<List<?>>administer(fence -> fence.remove(false))).isEmpty();
    }

    @Test
    void serviceEndsAnExemptionWhoseTimeIsUpAndNoOther() throws SourceException {
        FenceDatabase database = FenceDatabase.proven(kind);
        database.createTable(2, "later");
        database.createTable(3, "renewed");
        Optional<Duration> past = Optional.of(Duration.ZERO);
        database.administer(fence -> List.of(
                fence.exempt("sales.orders", false, past),
                fence.exempt("sales.renewed", false, past),
                fence.exempt("sales.renewed", false)));
        assertThat(database.command("exempt", "sales.later", "--for", "1 hour").out())
                .contains("Exempt: sales.later, until ", "While none runs");

        try (JdbcMetastore service = Databases.open(
                MetastoreSettings.of(database.login(database.serviceUser()), List.of()), SystemTicker.INSTANCE)) {
            database.sql("REVOKE DELETE ON LOCKWATCH_FENCE_EXEMPTIONS FROM " + database.serviceUser());
            assertThat(service.endExemptionsThatHaveRunOut()).isFalse();
            database.sql("GRANT DELETE ON LOCKWATCH_FENCE_EXEMPTIONS TO " + database.serviceUser());
            assertThat(service.endExemptionsThatHaveRunOut()).isTrue();
        }

        assertThat(database.state().exempt()).containsExactly("sales.later", "sales.renewed");
        assertThat(database.state().exemptUntil()).containsOnlyKeys("sales.later");
        database.assertGuardsFirstCommit();
    }

    @Test
    void removalThatFailsAtItsLastStatementsSaysWhatIsGoneWhatIsLeftAndWhy() throws SQLException {
        FenceDatabase database = FenceDatabase.proven(kind);
        String config = Stack.file("metastores: {prod: {url: '%s', user: nobody, password: none}}"
                .formatted(database.server().url(database.name())));
        try (Connection backup = database.server().connect(database.name())) {
            backup.setAutoCommit(false);
            backup.createStatement().execute("SELECT * FROM LOCKWATCH_FENCE_REFUSALS");

            Stack.Result removal = Stack.lockwatch(
                    "fence",
                    "remove",
                    "--force",
                    "--config",
                    config,
                    "--user",
                    database.server().administrator());

            assertThat(removal.err())
                    .contains("open transaction")
                    .containsPattern(
                            database.isPostgres()
                                    ? "Nothing was removed"
                                    : "no longer checks commits. Gone: trigger .* Left: table ");
        }
    }

    /** One service, which has no right but those that the doctor has printed. */
    @Test
    void previewsTheFenceThenCountsItsRefusalsAndPagesWhenItBreaksOrGoes() {
        FenceDatabase database = FenceDatabase.unfenced(kind);
        String yaml = "metastores: {prod: {url: '%s', user: %s, password: %s}}\n"
                .formatted(database.server().url(database.name()), database.serviceUser(), FenceDatabase.PASSWORD);
        database.sql(Checkup.of(yaml).named("grants").fix());
        if (database.isPostgres()) {
            database.sql(
                    "CREATE PUBLICATION lockwatch FOR TABLE \"HIVE_LOCKS\", \"TXNS\", \"TABLE_PARAMS\"; ALTER TABLE \"TABLE_PARAMS\" REPLICA IDENTITY FULL");
        }
        String afterInstalling = Checkup.of(yaml)
                .passes("grants", "capture")
                .named("fence")
                .fix()
                .replaceFirst(".*and then: ", "");

        try (StandIn slack = StandIn.slack();
                RunningLockwatch lockwatch =
                        Stack.run(yaml + "alerts: {receivers: {team: {slack: {webhook: '" + slack.url() + "'}}}}")) {
            lockwatch.awaitAuditing();
            List.of("00001-a", "00002-a", "00004-skipped").forEach(database::swap);
            Await.until(
                    "the swaps are counted",
                    () -> FencePreview.read(lockwatch.stateDir(), "prod")
                            .filter(tally -> tally.seen() == 3)
                            .isPresent());
            assertThat(Stack.lockwatch(
                                    "fence",
                                    "status",
                                    "--config",
                                    lockwatch.configFile().toString())
                            .out())
                    .contains(
                            ": 3. A fence would have refused 1:",
                            "sales.orders: 1, the last from 00002-a.metadata.json to 00004-skipped");

            database.installWithoutGrants();
            database.sql(afterInstalling);
            awaitEvent(lockwatch, EventType.FENCE_PROVEN);
            assertThatThrownBy(() -> database.swap("00004-stale")).hasMessageContaining(FenceDatabase.CONFLICT);
            assertThat(awaitEvent(lockwatch, EventType.FENCE_REFUSED).data().reason())
                    .contains("1 stale swap.");
            assertThat(lockwatch.metrics()).contains("lockwatch_fence_refused_total{source=\"prod\"");
            assertEndsAnExemptionAndTellsTheFencesState(lockwatch, database);

            database.sql(
                    database.isPostgres()
                            ? "ALTER TABLE \"TABLE_PARAMS\" DISABLE TRIGGER lockwatch_fence_2_update"
                            : "DROP USER " + database.metastoreUser());
            awaitEvent(lockwatch, EventType.FENCE_BROKEN);
            database.administer(fence -> fence.remove(false));

            assertPagedOfABrokenFence(slack);
        }
    }

    private static void assertEndsAnExemptionAndTellsTheFencesState(
            RunningLockwatch lockwatch, FenceDatabase database) {
        database.administer(fence -> fence.exempt("sales.orders", false, Optional.of(Duration.ZERO)));
        Await.until(
                "the service has ended the exemption",
                () -> database.state().exempt().isEmpty());
        Stack.Result remote = Stack.lockwatch(
                Map.of("LOCKWATCH_TOKEN", lockwatch.readToken()), "fence", "status", "--server", lockwatch.url());
        assertThat(remote.status()).isZero();
        assertThat(remote.out()).contains("Stale swaps refused: 1.");
    }

    /** Other messages may come too: about the exemption, and about this database's empty counters. */
    private static void assertPagedOfABrokenFence(StandIn slack) {
        Await.until(
                "the page is resolved",
                () -> slack.accepted().stream().anyMatch(post -> post.body().contains("Resolved")));
        assertThat(slack.accepted())
                .filteredOn(post -> post.body().contains("The fence on prod is broken"))
                .extracting(post -> post.json().path("text").asText())
                .satisfiesExactly(
                        page -> assertThat(page).contains("The fence on prod is broken"),
                        end -> assertThat(end).startsWith("Resolved"));
    }

    private static Event awaitEvent(RunningLockwatch lockwatch, EventType type) {
        return Await.value(
                type.wireName(),
                () -> lockwatch.events().stream()
                        .filter(event -> event.is(type))
                        .findFirst());
    }

    private static boolean releaseBehindFence(FenceDatabase database) throws SourceException {
        hold(database, 7);
        return deleteBehindFence(database);
    }

    private static void hold(FenceDatabase database, long id) {
        database.sql("""
                INSERT INTO "HIVE_LOCKS" ("HL_LOCK_EXT_ID", "HL_LOCK_INT_ID", "HL_TXNID", "HL_DB", "HL_TABLE", "HL_LOCK_STATE",
                  "HL_LOCK_TYPE", "HL_LAST_HEARTBEAT", "HL_ACQUIRED_AT", "HL_USER", "HL_HOST", "HL_AGENT_INFO")
                VALUES (%d, 1, 0, 'sales', 'orders', 'a', 'e', 1000, 1000, 'etl', 'sleeper', 'Iceberg-1');
                GRANT SELECT, DELETE ON "HIVE_LOCKS" TO %s""".formatted(id, database.serviceUser()));
    }

    private static boolean deleteBehindFence(FenceDatabase database) throws SourceException {
        try (JdbcMetastore service = service(database)) {
            return deleteBehindFence(service, 7);
        }
    }

    /** The steps that the core takes, in its order. */
    private static boolean deleteBehindFence(JdbcMetastore service, long... ids) throws SourceException {
        List<Claim> holders = LongStream.of(ids)
                .<Claim>mapToObj(id -> new Claim.OfLock(held(id)))
                .toList();
        Source.FenceNote note = service.inspector().noteReleases(holders);
        boolean fenced = LastLook.at(held(ids[0]), service) == TableCheck.FENCED;
        List<Claim> kept = new ArrayList<>();
        for (Claim holder : holders) {
            if (!fenced || !service.deleteIfUnchanged(holder.locks().get(0))) {
                kept.add(holder);
            }
        }
        note.takeBack(kept);
        return kept.isEmpty();
    }

    /** Its clock stands still, so all that it does is one burst. */
    private static JdbcMetastore service(FenceDatabase database) {
        return Databases.open(MetastoreSettings.of(database.login(database.serviceUser()), List.of()), () -> 0);
    }

    private static LockRequest held(long id) {
        return new LockRequest(List.of(Row.lock(id, 1000).from("sleeper").build()));
    }
}
