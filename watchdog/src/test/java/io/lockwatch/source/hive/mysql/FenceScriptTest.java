package io.lockwatch.source.hive.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.source.hive.postgres.PostgresFence;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class FenceScriptTest {
    /** 'install' leaves triggers that exist alone. So other DDL needs a new version, and a way from this one to it. */
    @Test
    void postgresVersion1StaysAsItWasReleased() {
        assertThat(UUID.nameUUIDFromBytes(
                        String.join("\n", PostgresFence.statements()).getBytes(UTF_8)))
                .as("A change to the DDL needs a new version, and a way there from this one")
                .hasToString("0deb0ec4-25b4-37ac-96f1-5ac42d5e13d5");
    }

    @Test
    void version1IsWhatWasReleased() {
        CRC32 checksum = new CRC32();
        new FenceScript("hive", false)
                .statements()
                .forEach(sql -> checksum.update(sql.replaceAll("--.*|\\s", "").getBytes(UTF_8)));

        assertThat(List.of((long) FenceScript.VERSION, checksum.getValue())).containsExactly(1L, 3_693_926_171L);
    }

    @Test
    void databaseNameStaysAName() {
        FenceScript script = new FenceScript("a`; DROP 'b", false);

        assertThat(script.text()).contains("USE `a``; DROP 'b`;");
        assertThat(script.account()).matches("'lockwatch_fence_[0-9a-f]{1,8}'@'localhost'");
    }
}
