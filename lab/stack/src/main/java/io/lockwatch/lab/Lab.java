package io.lockwatch.lab;

import io.lockwatch.lab.node.Node;
import io.lockwatch.lab.process.Programs;
import io.lockwatch.lab.process.Workspace;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of each server, started when it is first asked for. */
public final class Lab implements AutoCloseable {
    private final Consumer<String> progress;
    private final Workspace workspace;
    private final Lazy<MySql> mysql;
    private final Lazy<MariaDb> mariadb;
    private final Lazy<Postgres> postgres;
    private final Lazy<HiveMetastore> metastore;
    private final Lazy<KafkaBroker> kafka;
    private final Lazy<RedisServer> redis;
    private final Lazy<ApiServer> kubernetes;
    private final Lazy<Node> node;
    private final Lazy<AlertmanagerServer> alertmanager;

    public Lab(Consumer<String> progress) {
        this.progress = progress;
        workspace = new Workspace(new Programs(System.getenv(), progress));
        mysql = new Lazy<>("MySQL", () -> new MySql(workspace));
        mariadb = new Lazy<>("MariaDB", () -> new MariaDb(workspace));
        postgres = new Lazy<>("PostgreSQL", () -> new Postgres(workspace));
        metastore = new Lazy<>("Hive Metastore 4.0.0", () -> new HiveMetastore(workspace, mysql.get()));
        kafka = new Lazy<>("Kafka", () -> new KafkaBroker(workspace));
        redis = new Lazy<>("Redis", () -> new RedisServer(workspace));
        kubernetes = new Lazy<>("kube-apiserver", () -> new ApiServer(workspace));
        node = new Lazy<>("The Kubernetes node", () -> new Node(workspace, kubernetes.get()));
        alertmanager = new Lazy<>("Alertmanager", () -> new AlertmanagerServer(workspace));
    }

    public Workspace workspace() {
        return workspace;
    }

    public MySql mysql() {
        return mysql.get();
    }

    public MariaDb mariadb() {
        return mariadb.get();
    }

    public Postgres postgres() {
        return postgres.get();
    }

    public HiveMetastore metastore() {
        return metastore.get();
    }

    public KafkaBroker kafka() {
        return kafka.get();
    }

    public RedisServer redis() {
        return redis.get();
    }

    public ApiServer kubernetes() {
        return kubernetes.get();
    }

    /** Only for a JVM that {@link io.lockwatch.lab.node.NodeJvm} has started. */
    public Node node() {
        return node.get();
    }

    public AlertmanagerServer alertmanager() {
        return alertmanager.get();
    }

    @Override
    public void close() {
        workspace.close();
    }

    private final class Lazy<T> {
        private final String name;
        private final Supplier<T> starter;
        private @Nullable T server;

        Lazy(String name, Supplier<T> starter) {
            this.name = name;
            this.starter = starter;
        }

        synchronized T get() {
            if (server == null) {
                server = starter.get();
                progress.accept(name + " is up");
            }
            return server;
        }
    }
}
