package io.lockwatch.it;

import static io.lockwatch.it.FenceDatabase.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.config.DatabaseKind;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.commits.FenceState.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the fence lets through and how it describes itself, in SQL on each database. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
record FenceRulesIT(DatabaseKind kind) {
    @Test
    void refusesStaleSwapsAndReplaysInEitherShapeAndCountsThem() {
        FenceDatabase database = FenceDatabase.proven(kind);
        database.swap("00001-a");
        reinsert(database, "00002-a");
        assertThat(database.state().refused()).isZero();

        assertThatThrownBy(() -> database.swap("00002-b")).hasMessageContaining(CONFLICT);
        assertThat(database.state().refused()).isOne();
        assertThatThrownBy(() -> reinsert(database, "00001-b")).hasMessageContaining(CONFLICT);
        assertThatThrownBy(() -> database.swap("00001-a")).hasMessageContaining("may have been committed before");

        assertThat(database.state())
                .extracting(FenceState::state, FenceState::refused)
                .containsExactly(Kind.PROVEN, 3L);
        assertThat(database.column("SELECT KIND FROM LOCKWATCH_FENCE_LOG"))
                .as("a check leaves nothing behind")
                .containsExactlyInAnyOrder("version", "proof");
    }

    @Test
    void exemptionFollowsTheTableThroughARenameAndEndsWithIt() {
        FenceDatabase database = FenceDatabase.proven(kind);
        assertThatThrownBy(() -> database.administer(fence -> fence.exempt("sales.typo", false)))
                .hasMessageContaining("no table sales.typo");
        database.administer(fence -> fence.exempt("Sales.Orders", false));

        database.sql("UPDATE \"TBLS\" SET \"TBL_NAME\" = 'renamed'");
        database.createTable(2, "orders");

        assertThat(database.state().exempt()).containsExactly("sales.renamed");
        database.swap("00007-a");
        assertThatThrownBy(() -> database.swap(2, "00007-a")).hasMessageContaining(CONFLICT);

        database.sql("DELETE FROM \"TABLE_PARAMS\" WHERE \"TBL_ID\" = 1; DELETE FROM \"TBLS\" WHERE \"TBL_ID\" = 1");
        database.createTable(3, "renamed");

        assertThat(database.state().exempt()).isEmpty();
        assertThatThrownBy(() -> database.swap(3, "00007-a")).hasMessageContaining(CONFLICT);
    }

    @Test
    void damageIsSeenAndTheScriptMendsIt() {
        FenceDatabase database = FenceDatabase.proven(kind);

        database.sql(
                database.isPostgres()
                        ? "ALTER TABLE \"TABLE_PARAMS\" DISABLE TRIGGER lockwatch_fence_2_update"
                        : "DROP TRIGGER LOCKWATCH_FENCE_2_UPDATE");
        assertThat(database.state().state()).isEqualTo(Kind.BROKEN);
        assertThat(database.applySql().err()).doesNotContain("ERROR");
        // psql keeps the comments in the function, so there the checksum is new and needs a new proof.
        assertThat(database.state().state()).isEqualTo(database.isPostgres() ? Kind.UNPROVEN : Kind.PROVEN);

        database.sql("DROP TABLE LOCKWATCH_FENCE_MEMORY, LOCKWATCH_FENCE_EXEMPTIONS");
        assertThat(database.state().state()).isEqualTo(Kind.BROKEN);
        database.assertGuardsFirstCommit();
    }

    @Test
    void laterVersionIsNotReliedOn() {
        FenceDatabase database = FenceDatabase.proven(kind);
        database.sql("UPDATE LOCKWATCH_FENCE_LOG SET DETAIL = '3' WHERE KIND = 'version'");

        assertThat(database.state())
                .extracting(FenceState::state, FenceState::version)
                .containsExactly(Kind.UNPROVEN, 3);
    }

    private static void reinsert(FenceDatabase database, String file) {
        database.asMetastore(
                "DELETE FROM \"TABLE_PARAMS\"",
                "INSERT INTO \"TABLE_PARAMS\" VALUES (1, 'metadata_location', '" + FenceDatabase.location(file) + "')");
    }
}
