package io.lockwatch.lab;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A metastore that the lab can run. */
public enum HiveRelease {
    V2_3_9(List.of(
            "hive-schema-1.2.0",
            "upgrade-1.2.0-to-2.0.0",
            "upgrade-2.0.0-to-2.1.0",
            "upgrade-2.1.0-to-2.2.0",
            "upgrade-2.2.0-to-2.3.0")),
    V3_1_3(List.of("hive-schema-3.1.0")),
    V4_0_0(List.of("hive-schema-4.0.0")),
    V4_0_1(List.of("hive-schema-4.0.0"));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> scripts;

    HiveRelease(List<String> scripts) {
        this.scripts = scripts;
    }

    public String number() {
        return name().substring(1).replace('_', '.');
    }

    public boolean isBefore4() {
        return compareTo(V4_0_0) < 0;
    }

    /** Makes a database with this release's schema, from Hive's own scripts. */
    public void createDatabase(Workspace workspace, SqlServer server, String database) {
        server.createDatabase(database);
        for (String script : scripts) {
            Path file = workspace
                    .home()
                    .resolve("lab/metastore/target/schema/" + script + "." + server.scriptDialect() + ".sql");
            String sql = LabException.call("Cannot read " + file, () -> Files.readString(file));
            // The scripts mean double quotes as their server does by default.
            server.execute(
                    database,
                    (server.scriptDialect().equals("mysql") ? "SET sql_mode = DEFAULT;\n" : "") + sql.strip());
        }
    }

    List<Path> classpath(Workspace workspace) {
        Path current = workspace.home().resolve("lab/metastore/target");
        Path old = workspace.home().resolve("lab/metastore-old/target");
        return switch (this) {
            case V2_3_9 -> withLibraries(old, "lib", "hive-3.1.3");
            case V3_1_3 -> withLibraries(old, "hive-3.1.3", "lib");
            case V4_0_0 -> List.of(current.resolve("lib/*"));
            case V4_0_1 -> List.of(current.resolve("hive-4.0.1/*"), current.resolve("lib/*"));
        };
    }

    /** Each of the two old releases takes the other's libraries, but none of its Hive jars. */
    private static List<Path> withLibraries(Path target, String own, String other) {
        List<Path> classpath =
                new ArrayList<>(List.of(target.resolve("*"), target.resolve(own).resolve("*")));
        LabException.run("Cannot list " + target, () -> {
            try (Stream<Path> jars = Files.list(target.resolve(other))) {
                jars.filter(jar -> !jar.getFileName().toString().startsWith("hive-"))
                        .forEach(classpath::add);
            }
        });
        return classpath;
    }

    /** The least that it starts with. The defaults of some of these name classes of Hive's query engine. */
    Map<String, String> necessarySettings() {
        return this == V2_3_9
                ? Map.of()
                : Map.of(
                        "metastore.thrift.bind.host", Ports.FOR_PODS_TOO,
                        "metastore.expression.proxy",
                                "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                        "metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
    }
}
