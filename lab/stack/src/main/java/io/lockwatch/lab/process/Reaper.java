package io.lockwatch.lab.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** A shell that outlives this JVM for a moment, to end its children even after a kill -9. */
final class Reaper {
    /** Each line lists the children that are alive. The input ends when the JVM does. */
    private static final String SCRIPT = """
            trap '' INT TERM HUP
            while read -r line; do pids=$line; done
            [ -z "$pids" ] || { kill -9 $pids; sleep 1; }
            rm -rf -- "$0"
            """;

    private final PrintStream shell;
    private final Set<Long> alive = new HashSet<>();

    Reaper(Path directory) {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", SCRIPT, directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        shell = new PrintStream(
                LabException.call("Cannot start sh", builder::start).getOutputStream(), true, UTF_8);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
    synchronized void watch(Process child) {
        alive.add(child.pid());
        tell();
        child.onExit().thenAccept(this::forget);
    }

    synchronized void dismiss() {
        alive.clear();
        tell();
        shell.close();
    }

    /** Its id may soon be somebody else's. */
    private synchronized void forget(Process child) {
        alive.remove(child.pid());
        tell();
    }

    private void tell() {
        shell.println(alive.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
}
