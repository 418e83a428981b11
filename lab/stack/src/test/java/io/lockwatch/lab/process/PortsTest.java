package io.lockwatch.lab.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    /** Left to chance, two such lots would have about 20 ports in common. */
    private static final int LOT = 500;

    @Test
    void labsThatRunSideBySideNeverGetTheSamePort() throws IOException {
        List<String> ours = takePorts();
        Process otherLab = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        PortsTest.class.getName())
                .start();

        try (BufferedReader output = otherLab.inputReader()) {
            assertThat(output.lines()).hasSize(LOT).doesNotHaveDuplicates().doesNotContainAnyElementsOf(ours);
        }
    }

    /** The other lab. */
    public static void main(String[] arguments) {
        takePorts().forEach(System.out::println);
    }

    private static List<String> takePorts() {
        return Stream.generate(Ports::free).limit(LOT).map(String::valueOf).toList();
    }
}
