package io.lockwatch.lab;

import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** SeaweedFS with its S3 gateway, which checks signatures. */
public final class S3Server implements AutoCloseable {
    private static final String ACCESS_KEY = "lab";
    private static final String SECRET_KEY = "lab-secret-key";

    private final int port = Ports.free();
    private final int filerPort = Ports.free();
    private final Started server;

    public S3Server(Workspace workspace) {
        Path folder = workspace.newFolder("s3");
        Path users = workspace.write(folder.resolve("users.json"), """
                {"identities": [{"name": "lab", "actions": ["Read", "List"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        List<String> flags = new ArrayList<>(List.of(
                "server",
                "-dir=" + folder,
                "-ip=" + Ports.LOOPBACK,
                "-ip.bind=" + Ports.LOOPBACK,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=8",
                "-volume.minFreeSpace=0",
                "-s3",
                "-s3.config=" + users,
                "-s3.port.iceberg=0",
                "-s3.port=" + port,
                "-filer.port=" + filerPort,
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3.localSocket=" + folder.resolve("s3.sock")));
        Stream.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(flag -> flags.add("-" + flag + "=" + Ports.free()));
        server = workspace.start(Program.SEAWEEDFS, flags);
        server.awaitPort(port);
    }

    /** What the AWS SDK needs to use this server, and to look nowhere else. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                "http://" + Ports.LOOPBACK + ":" + port,
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_KEY,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    public void put(String bucket, String key, byte[] content) {
        HttpRequest upload = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.LOOPBACK + ":" + filerPort + "/buckets/" + bucket + "/" + key))
                .PUT(HttpRequest.BodyPublishers.ofByteArray(content))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        server.await(
                "stores " + key,
                () -> HttpClient.newHttpClient()
                                .send(upload, HttpResponse.BodyHandlers.discarding())
                                .statusCode()
                        < 300);
    }

    @Override
    public void close() {
        server.close();
    }
}
