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
        Path out = workspace.newFolder("output").resolve("stdout");
        ProcessBuilder command = RunningLockwatch.command(workspace, arguments).redirectOutput(out.toFile());
        command.environment().putAll(environment);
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
