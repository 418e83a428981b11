package io.lockwatch.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class FenceScriptTest {
    /** 'install' leaves triggers that exist alone. So other DDL needs a new version, and a way from this one to it. */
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
