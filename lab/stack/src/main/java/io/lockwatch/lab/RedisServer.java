package io.lockwatch.lab;

import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.util.List;

/** A Redis server that stores nothing. */
public final class RedisServer {
    private final int port = Ports.free();
    private final Started server;

    public RedisServer(Workspace workspace) {
        server = workspace.start(
                Program.REDIS, List.of("--bind", Ports.LOOPBACK, "--port", Integer.toString(port), "--save", ""));
        server.awaitPort(port);
    }

    public String url() {
        return "redis://" + Ports.LOOPBACK + ":" + port;
    }

    public Started server() {
        return server;
    }
}
