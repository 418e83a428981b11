package io.lockwatch.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.core.Row;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one statement on which every release rests. */
class GuardedDeleteIT {
    private final Tables tables = new Tables();
    private final JdbcMetastore database =
            Databases.open(MetastoreSettings.of(tables.login(), List.of()), SystemTicker.INSTANCE);
    private LockRequest judged;

    @BeforeEach
    void judgeALockOfTwoRows() throws SourceException {
        tables.insert(
                Row.lock(1, 1_000).waiting(),
                Row.lock(1, 1_000).part(2).waiting(),
                Row.lock(2, 1_000).waiting());
        judged = new LockRequest(database.read(Set.of(Subject.lock(1))).locks());
    }

    @Test
    void aConnectionThatIsReplacedInSilenceShowsAsNew() throws SourceException {
        long first = database.connectedSince().orElseThrow();
        database.readAll();
        assertThat(database.connectedSince()).hasValue(first);

        database.close();
        database.readAll();

        assertThat(database.connectedSince().orElseThrow()).isGreaterThan(first);
    }

    @AfterEach
    void disconnect() {
        database.close();
    }

    @Test
    void deletesAllRowsOfThatLockOnceAndNoOther() throws SourceException {
        assertThat(database.deleteIfUnchanged(judged)).isTrue();
        assertThat(database.deleteIfUnchanged(judged)).isFalse();
        assertThat(tables.ids()).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"HL_LAST_HEARTBEAT = 1001", "HL_LAST_HEARTBEAT = 999", "HL_LOCK_STATE = 'a'", "HL_TXNID = 7"})
    void deletesNoRowIfOneHasChanged(String change) throws SourceException {
        tables.sql("UPDATE HIVE_LOCKS SET " + change + " WHERE HL_LOCK_INT_ID = 2");

        assertThat(database.deleteIfUnchanged(judged)).isFalse();
        assertThat(tables.ids()).containsExactly(1L, 1L, 2L);
    }

    @Test
    void deletesNoRowIfTheLockHasGrown() throws SourceException {
        tables.insert(Row.lock(1, 1_000).part(3).waiting());

        assertThat(database.deleteIfUnchanged(judged)).isFalse();
    }

    @Test
    void waitsForAHeartbeatThatIsBeingWrittenAndThenKeepsTheLock() throws Exception {
        try (Connection metastore = beginHeartbeat()) {
            CompletableFuture<Boolean> deleted = CompletableFuture.supplyAsync(
                    () -> LabException.call("Delete", () -> database.deleteIfUnchanged(judged)));
            Await.until(
                    "the delete waits",
                    () -> !tables.mysql
                                    .column(
                                            "SELECT 1 FROM information_schema.PROCESSLIST WHERE INFO LIKE 'DELETE doomed%' AND STATE = 'executing'")
                                    .isEmpty()
                            || deleted.isDone());
            metastore.commit();

            assertThat(deleted.get()).isFalse();
            assertThat(tables.ids()).containsExactly(1L, 1L, 2L);
        }
    }

    @Test
    void givesUpOnARowThatStaysLockedWhileReadsGoOn() throws Exception {
        try (Connection metastore = beginHeartbeat()) {
            assertThatThrownBy(() -> database.deleteIfUnchanged(judged)).hasMessageContaining("is busy");
            assertThat(database.readAll().locks()).hasSize(3);
            metastore.rollback();
        }
        assertThat(tables.ids()).hasSize(3);
    }

    private Connection beginHeartbeat() throws SQLException {
        Connection metastore = tables.mysql.connect();
        metastore.setAutoCommit(false);
        metastore
                .createStatement()
                .execute("UPDATE " + tables.name
                        + ".HIVE_LOCKS SET HL_LAST_HEARTBEAT = 2000 WHERE HL_LOCK_EXT_ID = 1 AND HL_LOCK_INT_ID = 2");
        return metastore;
    }
}
