package io.lockwatch.lab;

import java.util.Map;
import java.util.stream.Stream;

/** A pod in the lab's API server. */
public final class LabPod {
    private final JsonClient api;
    private final String path;

    LabPod(JsonClient api, String path) {
        this.api = api;
        this.path = path;
    }

    /** Writes the status, as the kubelet would. */
    public LabPod report(ContainerReport... containers) {
        return patch(Map.of(
                "phase",
                "Running",
                "containerStatuses",
                Stream.of(containers).map(ContainerReport::status).toList()));
    }

    /** Sets the phase alone, as the garbage collector does when a node is gone. */
    public LabPod markFailed() {
        return patch(Map.of("phase", "Failed"));
    }

    /** Deletes it without waiting for a kubelet. */
    public void forceDelete() {
        api.send("DELETE", path + "?gracePeriodSeconds=0", null);
    }

    private LabPod patch(Map<String, Object> status) {
        api.send("PATCH", path + "/status", JsonClient.JSON.valueToTree(Map.of("status", status)));
        return this;
    }
}
