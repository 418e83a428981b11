package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;

/** One Kafka node that is broker and controller. */
public final class KafkaBroker {
    private final int port = Ports.free();
    private final Child server;

    public KafkaBroker(Workspace workspace) {
        Path folder = workspace.newFolder("kafka");
        String config = workspace
                .write(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$d
                listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
                controller.listener.names=CONTROLLER
                log.dirs=%3$s
                log.cleaner.dedupe.buffer.size=4194304
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                """.formatted(port, Ports.free(), folder.resolve("data")))
                .toString();
        workspace
                .startJava(
                        "kafka",
                        folder,
                        "kafka.tools.StorageTool",
                        "format",
                        "-t",
                        "bG9ja3dhdGNoLWxhYi0wMQ",
                        "-c",
                        config)
                .awaitExit();
        server = workspace.startJava("kafka", folder, "kafka.Kafka", config);
        server.awaitPort(port);
    }

    public String bootstrap() {
        return Ports.LOOPBACK + ":" + port;
    }

    public Started server() {
        return server;
    }
}
