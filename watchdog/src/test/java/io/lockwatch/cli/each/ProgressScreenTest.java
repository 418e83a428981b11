package io.lockwatch.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressScreenTest {
    @Test
    void keepsTheProgressBelowTheOutputAndNeverErasesHalfALine() {
        assertThat(play(true).replace("\r\u001b[K", "<")).isEqualTo("0 done<half a line\n1 done<last\n");
    }

    @Test
    void showsNoProgressWithoutATerminal() {
        assertThat(play(false)).isEqualTo("half a line\nlast\n");
    }

    private static String play(boolean isTerminal) {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        ProgressScreen screen = new ProgressScreen(new PrintStream(shown), new PrintStream(shown), isTerminal);
        screen.show("0 done");
        print(screen, "half");
        screen.show("1 done");
        print(screen, " a line\n");
        print(screen, "last");
        screen.clear();
        return shown.toString(UTF_8);
    }

    private static void print(ProgressScreen screen, String text) {
        screen.relay(new ByteArrayInputStream(text.getBytes(UTF_8)), false);
    }
}
