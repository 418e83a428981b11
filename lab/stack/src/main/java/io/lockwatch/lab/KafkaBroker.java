package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;

/** One Kafka node that is broker and controller. */
public final class KafkaBroker implements AutoCloseable {
    private final int port = Ports.free();
    private final Child server;

    public KafkaBroker(Workspace workspace) {
        this(workspace, "PLAINTEXT", "");
    }

    private KafkaBroker(Workspace workspace, String protocol, String moreSettings) {
        Path folder = workspace.newFolder("kafka");
        String config = workspace
                .write(
                        folder.resolve("server.properties"),
                        """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$d
                listener.security.protocol.map=CLIENTS:%4$s,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
                inter.broker.listener.name=INSIDE
                listeners=CLIENTS://127.0.0.1:%1$d,INSIDE://127.0.0.1:%5$d,CONTROLLER://127.0.0.1:%2$d
                controller.listener.names=CONTROLLER
                log.dirs=%3$s
                log.cleaner.dedupe.buffer.size=4194304
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                """.formatted(port, Ports.free(), folder.resolve("data"), protocol, Ports.free())
                                + moreSettings)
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

    /** Its clients need TLS, and SASL PLAIN as the user "lockwatch". */
    public static KafkaBroker secured(Workspace workspace, SelfSigned tls, String password) {
        return new KafkaBroker(workspace, "SASL_SSL", """
                ssl.keystore.location=%s
                ssl.keystore.type=PKCS12
                ssl.keystore.password=%s
                sasl.enabled.mechanisms=PLAIN
                listener.name.clients.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_lockwatch="%s";
                """.formatted(tls.store(), SelfSigned.PASSWORD, password));
    }

    @Override
    public void close() {
        server.close();
    }

    public String bootstrap() {
        return Ports.LOOPBACK + ":" + port;
    }

    public Started server() {
        return server;
    }
}
