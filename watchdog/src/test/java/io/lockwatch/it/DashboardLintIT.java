package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The linter is a native program, which the lab fetches as it does the servers. */
class DashboardLintIT {
    @Test
    void dashboardsScriptsPassTheLinter() {
        assertThat(findingsIn(LAB.workspace().home().resolve("watchdog/src/main/resources/dashboard")))
                .isEmpty();
    }

    @Test
    void linterFindsAnUndeclaredVariable() {
        Path folder = LAB.workspace().newFolder("scripts");
        LAB.workspace().write(folder.resolve("typo.js"), "export const count = lokcs.length;\n");

        assertThat(findingsIn(folder)).contains("noUndeclaredVariables");
    }

    private static String findingsIn(Path folder) {
        String rules = LAB.workspace().home().resolve("config/biome.json").toString();
        try (Child linter = LAB.workspace()
                .start(
                        "biome",
                        new ProcessBuilder(
                                LAB.workspace().require(Program.BIOME).toString(),
                                "lint",
                                "--error-on-warnings",
                                "--config-path=" + rules,
                                folder.toString()))) {
            linter.awaitExit();
            return linter.process().exitValue() == 0 ? "" : linter.log();
        }
    }
}
