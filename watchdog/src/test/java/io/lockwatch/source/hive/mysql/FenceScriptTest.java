package io.lockwatch.source.hive.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.source.hive.jdbc.Definer;
import io.lockwatch.source.hive.jdbc.FenceScript;
import io.lockwatch.source.hive.postgres.PostgresFence;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FenceScriptTest {
    private static final Definer HIVE_ACCOUNT = Definer.named("hive@%");

    /** A site that has proven these triggers keeps them. Other triggers need a new version, and a way there from this one. */
    @Test
    void triggersOfVersion2StayAsTheyAre() {
        assertThat(Stream.of(scripts("hive").installation(HIVE_ACCOUNT), PostgresFence.installation())
                        .map(FenceScriptTest::checksumOfTriggers))
                .containsExactly("e50a1527-a794-3ff2-894b-ae2f8850ee99", "54093eb0-435c-34ce-a26b-1b02291516a5");
    }

    @Test
    void databaseNameStaysAName() {
        assertThat(scripts("a`; DROP 'b").installation(HIVE_ACCOUNT).text())
                .contains("USE `a``; DROP 'b`;")
                .containsPattern("DROP USER IF EXISTS 'lockwatch_fence_[0-9a-f]{1,8}'@'localhost'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hive@10.0.%", "'hive'@'10.0.%'", " `hive`@`10.0.%` "})
    void definerIsReadWithOrWithoutQuotes(String account) {
        assertThat(Definer.named(account).sql()).isEqualTo("'hive'@'10.0.%'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hive", "hive@", "hive'@'%", "hive@% x"})
    void definerThatIsNoAccountIsRefused(String account) {
        assertThatThrownBy(() -> Definer.named(account)).hasMessageContaining("like hive@%");
    }

    private static MySqlFenceScripts scripts(String database) {
        return new MySqlFenceScripts(database, false, true, true);
    }

    private static String checksumOfTriggers(FenceScript script) {
        return UUID.nameUUIDFromBytes(script.statements().stream()
                        .map(FenceScript::withoutComments)
                        .filter(sql -> sql.matches("(?s)CREATE [^\n]*(TRIGGER|FUNCTION).*"))
                        .collect(Collectors.joining())
                        .getBytes(UTF_8))
                .toString();
    }
}
