package io.lockwatch.lab.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A child process, whose output goes to a file. */
public record Child(String name, Process process, Path logFile) implements Started {
    @Override
    public boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public String log() {
        return LabException.call("Cannot read " + logFile, () -> new String(Files.readAllBytes(logFile), UTF_8));
    }

    @Override
    public void signal(String signal) {
        if (isAlive()) {
            // The shell's own kill: a small system has no other.
            LabException.run(
                    "Cannot signal " + name,
                    () -> new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(process.pid()))
                            .start()
                            .waitFor());
        }
        if (signal.equals("STOP")) {
            // On a busy machine, its threads go on for a moment after the signal has been sent.
            Await.until(name + " has stopped", () -> !hasRunningThread());
        }
    }

    /** False where there is no /proc to ask. */
    private boolean hasRunningThread() {
        File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
        return Stream.ofNullable(threads).flatMap(Stream::of).anyMatch(thread -> {
            try {
                return Files.readString(thread.toPath().resolve("stat"), ISO_8859_1)
                        .matches("(?s).*\\) [RS] .*");
            } catch (IOException hasEnded) {
                return false;
            }
        });
    }

    /** Waits for its end and returns its output. Fails with that output unless its exit status is 0. */
    public String awaitSuccess() {
        String output = awaitOutput();
        if (process.exitValue() != 0) {
            throw new LabException(name + " has failed: " + output);
        }
        return output;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
