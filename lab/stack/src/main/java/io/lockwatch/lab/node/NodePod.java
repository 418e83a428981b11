package io.lockwatch.lab.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.ApiServer;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A pod on the real node, by its name. The kubelet writes its status. */
public final class NodePod {
    /** Many pods may be awaited at once, and each look is a call to the API server. */
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);

    private final ApiServer api;
    private final PodName name;
    private final String pods;

    NodePod(ApiServer api, PodName name) {
        this.api = api;
        this.name = name;
        pods = "/api/v1/namespaces/" + name.namespace() + "/pods";
    }

    public PodName name() {
        return name;
    }

    /** The Pod object, or a missing node if there is none. */
    public JsonNode json() {
        return api.send("GET", pods + "?fieldSelector=metadata.name=" + name.name(), null)
                .path("items")
                .path(0);
    }

    /** One entry of {@code containerStatuses}, or a missing node. */
    public JsonNode status(String container) {
        return json().at("/status/containerStatuses")
                .valueStream()
                .filter(status -> status.path("name").asText().equals(container))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    public boolean isShownRunning(String container) {
        return status(container).path("state").has("running");
    }

    /** What the container has printed in those of its runs that the kubelet still keeps, oldest first. */
    public String log(String container) {
        JsonNode pod = json();
        Path folder = Path.of(
                "/var/log/pods",
                String.join(
                        "_",
                        name.namespace(),
                        name.name(),
                        pod.at("/metadata/uid").asText()),
                container);
        int runs = status(container).path("restartCount").asInt() + 1;
        StringBuilder log = new StringBuilder();
        // The status may be one run behind.
        for (int run = 0; run <= runs; run++) {
            // Each line starts with a time, a stream and a flag.
            read(folder.resolve(run + ".log")).ifPresent(lines -> log.append(lines.replaceAll("(?m)^(\\S+ ){3}", "")));
        }
        return log.toString();
    }

    /** Waits until the container runs, and returns its first process. */
    public ProcessHandle process(String container) {
        return Await.value(
                "container " + container + " of " + name.name() + " runs",
                LOOK_INTERVAL,
                () -> read(Containerd.pidFile(
                                status(container).path("containerID").asText("none")))
                        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid.strip()))));
    }

    /** Sends a signal such as {@code KILL} or {@code STOP} to the container's first process. */
    public void signal(String container, String signal) {
        String pid = Long.toString(process(container).pid());
        LabException.run(
                "Cannot signal " + name.name(),
                () -> new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, pid)
                        .start()
                        .waitFor());
    }

    /** Asks for a graceful deletion, and does not wait for it. */
    public void delete() {
        api.send("DELETE", pods + "/" + name.name(), null);
    }

    /** A deletion with a grace period of one second, for cleaning up. */
    public void deleteIfPresent() {
        api.send("DELETE", pods + "?gracePeriodSeconds=1&fieldSelector=metadata.name=" + name.name(), null);
    }

    public void awaitGone() {
        await("is gone", () -> json().isMissingNode());
    }

    public void await(String what, Callable<Boolean> condition) {
        Await.until("pod " + name.name() + " " + what, LOOK_INTERVAL, condition);
    }

    /** Removes it from the API server without waiting for the kubelet. */
    public void forceDelete() {
        api.send("DELETE", pods + "/" + name.name() + "?gracePeriodSeconds=0", null);
    }

    /** Through the eviction API, as a drain does. */
    public void evict() {
        api.send(
                "POST",
                pods + "/" + name.name() + "/eviction",
                Map.of("apiVersion", "policy/v1", "kind", "Eviction", "metadata", Map.of("name", name.name())));
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(new String(Files.readAllBytes(file), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new LabException("Cannot read " + file, e);
        }
    }
}
