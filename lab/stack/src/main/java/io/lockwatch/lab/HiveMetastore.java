package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Hive Metastore 4.0.0 with its defaults, so with its housekeeper off. */
public final class HiveMetastore implements AutoCloseable {
    /** Thrift calls on one connection. */
    @FunctionalInterface
    public interface Calls<T> {
        T with(ThriftHiveMetastore.Client client) throws TException;
    }

    private final int port = Ports.free();
    private final Workspace workspace;

    private final Path folder;
    private final Child server;

    public HiveMetastore(Workspace workspace, MySql mysql) {

        this.workspace = workspace;
        folder = workspace.newFolder("metastore");
        Map<String, String> settings = Map.of(
                "javax.jdo.option.ConnectionURL", mysql.url("hive"),
                "javax.jdo.option.ConnectionDriverName", "com.mysql.cj.jdbc.Driver",
                "javax.jdo.option.ConnectionUserName", "hive",
                "javax.jdo.option.ConnectionPassword", "metastore-secret",
                "metastore.warehouse.dir", warehouse(),
                "metastore.thrift.bind.host", Ports.LOOPBACK,
                // The defaults of these two name classes of Hive's query engine.
                "metastore.expression.proxy", "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                "metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        mysql.execute("CREATE USER hive IDENTIFIED BY 'metastore-secret'; GRANT ALL ON hive.* TO hive");
        workspace.write(
                hiveSite(),
                settings.entrySet().stream()
                        .map(entry -> "  <property><name>%s</name><value>%s</value></property>\n"
                                .formatted(entry.getKey(), entry.getValue()))
                        .collect(Collectors.joining("", "<configuration>\n", "</configuration>\n")));

        server = launch();
    }

    public Started server() {
        return server;
    }

    @Override
    public void close() {
        server.close();
    }

    private Child launch() {
        Child child = workspace.startJava(
                "metastore", folder, "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", Integer.toString(port));
        child.awaitPort(port);
        // The port opens before the server is sure to start.
        child.await(
                "answers",
                () -> !call(ThriftHiveMetastore.Client::get_all_databases).isEmpty());
        return child;
    }

    public String uri() {
        return "thrift://" + Ports.LOOPBACK + ":" + port;
    }

    public String warehouse() {
        return "file:" + folder.resolve("warehouse");
    }

    public Path hiveSite() {
        return folder.resolve("hive-site.xml");
    }

    public <T> T call(Calls<T> calls) {
        return LabException.call("A call to the metastore failed", () -> {
            try (TSocket socket = new TSocket(Ports.LOOPBACK, port, 60_000)) {
                socket.open();
                return calls.with(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
            }
        });
    }
}
