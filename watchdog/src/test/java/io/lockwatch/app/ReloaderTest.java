package io.lockwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloaderTest {
    private static final String WHOLE = """
mode: enforce
http: {token: hunter2}
metastores:
  prod:
    url: jdbc:mysql://db/hive?user=lockwatch
    protect:
      - sales.*
      - finance.*
""";

    @TempDir
    private Path folder;

    private final List<List<String>> applied = new ArrayList<>();
    private Reloader reloader;

    @BeforeEach
    void start() throws IOException {
        ConfigFile file = new ConfigFile(
                Files.writeString(folder.resolve("lockwatch.yaml"), WHOLE), Map.of(), (part, name) -> false);
        reloader = new Reloader(
                new Launch(file.read(), List.of(), Optional.of(file), settings -> settings),
                (settings, keys) -> applied.add(keys));
    }

    @Test
    void takesAnEditOnlyOnceTwoLooksHaveFoundIt() throws IOException {
        Files.writeString(folder.resolve("lockwatch.yaml"), WHOLE.replace("enforce", "observe"));

        reloader.round();
        assertThat(applied).isEmpty();
        reloader.round();
        assertThat(applied).containsExactly(List.of("mode"));
    }

    @Test
    void noBeginningOfTheFileDropsAGuard() throws IOException {
        for (int length = 0; length < WHOLE.length() - 1; length++) {
            edit(WHOLE.substring(0, length));

            assertThat(applied).as(WHOLE.substring(0, length)).isEmpty();
            assertThat(reloader.status().problem()).isNotNull();
        }
    }

    @Test
    void lastGuardCanBeRemovedOnPurpose() throws IOException {
        edit(WHOLE.replace("      - finance.*", "# end"));

        assertThat(applied).containsExactly(List.of("metastores.prod.protect"));
    }

    @Test
    void secretsFileMayHaveBlankLinesButNoSpaceThatCouldBelongToIt() throws IOException {
        Path token = Files.writeString(folder.resolve("token"), "\uFEFFhunter3\r\n \r\n");
        edit(WHOLE.replace("token: hunter2", "token-file: '" + token + "'"));
        Files.writeString(token, "hunter3 \n");
        reloader.round();
        reloader.round();

        assertThat(applied).containsExactly(List.of("http.tokens"));
        assertThat(reloader.status().problem())
                .contains("has a space before or after")
                .doesNotContain("hunter3");
    }

    @Test
    void refusesToOpenTheApi() throws IOException {
        edit(WHOLE.replace("http: {token: hunter2}\n", ""));

        assertThat(applied).isEmpty();
        assertThat(reloader.status().problem()).contains("no token left");
    }

    private void edit(String text) throws IOException {
        Files.writeString(folder.resolve("lockwatch.yaml"), text);
        reloader.round();
        reloader.round();
    }
}
