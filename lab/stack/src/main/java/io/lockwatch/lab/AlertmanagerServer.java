package io.lockwatch.lab;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.DebianPrograms;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Workspace;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;

/** A real Alertmanager that keeps alerts and notifies nobody. */
public final class AlertmanagerServer {
    private final int port = Ports.free();
    private final JsonClient api =
            new JsonClient(HttpClient.newHttpClient(), "http://" + Ports.LOOPBACK + ":" + port, "");

    public AlertmanagerServer(Workspace workspace) {
        Path folder = workspace.newFolder("alertmanager");
        Child server = workspace.start(
                "alertmanager",
                new ProcessBuilder(
                        workspace
                                .debian()
                                .find(DebianPrograms.Tool.ALERTMANAGER)
                                .toString(),
                        "--config.file="
                                + workspace.write(
                                        folder.resolve("config.yml"),
                                        "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n"),
                        "--storage.path=" + folder,
                        "--web.listen-address=" + Ports.LOOPBACK + ":" + port,
                        "--cluster.listen-address="));
        server.await("is ready", () -> api.isOk("/api/v2/status"));
    }

    public String url() {
        return api.base();
    }

    /** The alerts about one source that fire now. */
    public List<JsonNode> firing(String source) {
        return api.send("GET", "/api/v2/alerts", null)
                .valueStream()
                .filter(alert -> alert.at("/labels/source").asText().equals(source))
                .toList();
    }
}
