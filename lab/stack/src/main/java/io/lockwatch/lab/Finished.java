package io.lockwatch.lab;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** How a one-shot command ended. */
public record Finished(int status, String out, String err) {
    /** Runs the launcher to its end. */
    public static Finished run(Workspace workspace, Map<String, String> environment, String... arguments) {
        return run(workspace, environment, RunningLockwatch.command(workspace, arguments));
    }

    /** Has a shell run a line that starts with {@code lockwatch}. */
    public static Finished pasted(Workspace workspace, Map<String, String> environment, String line) {
        ProcessBuilder command = RunningLockwatch.command(workspace);
        return run(
                workspace,
                environment,
                command.command(
                        "sh",
                        "-c",
                        line.replaceFirst("^lockwatch ", "\"\\$0\" "),
                        command.command().get(0)));
    }

    private static Finished run(Workspace workspace, Map<String, String> environment, ProcessBuilder command) {
        Path out = workspace.newFolder("output").resolve("stdout");
        command.redirectOutput(out.toFile()).environment().putAll(environment);
        try (Child child = workspace.start("command", command)) {
            child.awaitExit();
            return new Finished(
                    child.process().exitValue(),
                    LabException.call("Cannot read " + out, () -> Files.readString(out)),
                    child.log());
        }
    }

    public JsonNode json() {
        return LabException.call("Not JSON: " + out + err, () -> JsonClient.JSON.readTree(out));
    }
}
