package io.lockwatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Redis server that stores nothing. */
public final class RedisServer implements AutoCloseable {
    private final Workspace workspace;
    private final int port = Ports.free();
    private final List<String> flags = new ArrayList<>();
    private Started server;

    public RedisServer(Workspace workspace) {
        this(workspace, "");
    }

    /** With more lines of configuration, in which {@code {port}} is its port. With a line for a sentinel, it is one. */
    public RedisServer(Workspace workspace, String configuration) {
        this.workspace = workspace;
        Path folder = workspace.newFolder("redis");
        String text =
                "bind %s\nport {port}\nsave \"\"\ndir \"%s\"\n%s\n".formatted(Ports.LOOPBACK, folder, configuration);
        flags.add(workspace
                .write(folder.resolve("redis.conf"), text.replace("{port}", Integer.toString(port)))
                .toString());
        if (configuration.contains("sentinel monitor")) {
            flags.add("--sentinel");
        }
        server = launch();
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://" + Ports.LOOPBACK + ":" + port;
    }

    public Started server() {
        return server;
    }

    /** Sends one command without TLS or password, and returns the start of the reply. */
    public String send(String command) {
        return LabException.call("Redis did not answer", () -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
                byte[] reply = new byte[4_096];
                return new String(reply, 0, socket.getInputStream().read(reply), UTF_8);
            }
        });
    }

    /** Kills it if it runs, and starts it empty on the same port. */
    public void restart() {
        server.close();
        server = launch();
    }

    @Override
    public void close() {
        server.close();
    }

    private Started launch() {
        Started started = workspace.start(Program.REDIS, flags);
        started.awaitPort(port);
        return started;
    }
}
