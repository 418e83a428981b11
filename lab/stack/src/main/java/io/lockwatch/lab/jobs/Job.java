package io.lockwatch.lab.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Workspace;
import java.io.File;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A JVM with Iceberg, the Hive 2.3.9 client and the jar from {@code iceberg/}. */
public final class Job implements AutoCloseable {
    /** The properties of Iceberg's own catalog. */
    public static final String STOCK = "type=hive";

    private static final String CATALOG = "io.lockwatch.catalog.BoundedHiveCatalog";

    private final Child jvm;
    private final PrintStream input;
    private int errands;

    private Job(Workspace workspace, Path java, List<Path> classpath, List<String> optionsClassAndArguments) {
        List<String> jars = classpath.stream().map(Path::toString).toList();
        List<String> command = new ArrayList<>(List.of(
                java.toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + workspace.newFolder("job"),
                "-cp",
                String.join(File.pathSeparator, jars)));
        command.addAll(optionsClassAndArguments);
        jvm = workspace.start("job", new ProcessBuilder(command));
        input = new PrintStream(jvm.process().getOutputStream(), true, UTF_8);
    }

    /** The properties of the catalog that bounds its waits. */
    public static String bounded(String lockWait) {
        return "catalog-impl=" + CATALOG + ",lock-wait=" + lockWait;
    }

    /** Iceberg 1.3.0 on Java 11. */
    public static Job oldest(Workspace workspace, HiveMetastore metastore) {
        return plain(workspace, metastore, java11(workspace), "lab/writer/target/iceberg-1.3.0");
    }

    /** The newest Iceberg, on the lab's own Java. */
    public static Job newest(Workspace workspace, HiveMetastore metastore) {
        return plain(
                workspace, metastore, Path.of(System.getProperty("java.home"), "bin", "java"), "lab/job/target/lib");
    }

    /**
     * Spark on Java 11, started as by {@code spark-submit --packages}. Its catalog {@code lake} is bounded, and it takes
     * the jar from that Maven repository alone. It takes a build with the profile {@code engines}.
     */
    public static Job spark(
            Workspace workspace, HiveMetastore metastore, Path repository, String coordinates, String lockWait) {
        Path ivy = workspace.newFolder("ivy");
        Path settings = workspace.write(ivy.resolve("settings.xml"), """
                <ivysettings><settings defaultResolver="team"/>
                <resolvers><ibiblio name="team" m2compatible="true" root="%s"/></resolvers></ivysettings>""".formatted(repository.toUri()));
        String lake = "-Dspark.sql.catalog.lake";
        return new Job(
                workspace,
                java11(workspace),
                List.of(workspace.home().resolve("lab/spark/target/lib/*")),
                List.of(
                        "-Xmx1g",
                        "-Dspark.ui.enabled=false",
                        "-Dspark.driver.host=" + Ports.LOOPBACK,
                        lake + "=org.apache.iceberg.spark.SparkCatalog",
                        lake + ".catalog-impl=" + CATALOG,
                        lake + ".uri=" + metastore.uri(),
                        lake + ".lock-wait=" + lockWait,
                        "org.apache.spark.deploy.SparkSubmit",
                        "--packages=" + coordinates,
                        "--conf=spark.jars.ivySettings=" + settings,
                        "--conf=spark.jars.ivy=" + ivy,
                        "--class=io.lockwatch.lab.spark.SparkMain",
                        workspace
                                .home()
                                .resolve("lab/spark/target/lockwatch-lab-spark.jar")
                                .toString()));
    }

    /** Starts one of {@code JobMain}'s verbs. Each property of the table is {@code key=value}. */
    public Errand begin(String verb, String catalog, String table, String... properties) {
        return send(String.join(" ", verb, catalog, table, String.join(",", properties)));
    }

    /** For Spark, the line is a statement. */
    public Errand send(String line) {
        Errand errand = new Errand(jvm, "errand" + ++errands);
        input.println(errand.tag() + " " + line);
        return errand;
    }

    public void interrupt(Errand errand) {
        input.println(errand.tag() + " interrupt");
    }

    @Override
    public void close() {
        jvm.close();
    }

    /** The writer's own Iceberg is left out, so that it cannot fill in for a class that this release lacks. */
    private static Job plain(Workspace workspace, HiveMetastore metastore, Path java, String iceberg) {
        return new Job(
                workspace,
                java,
                Stream.of(
                                jars(workspace, "lab/job/target", name -> true),
                                jars(workspace, iceberg, name -> !name.startsWith("lockwatch-")),
                                jars(workspace, "lab/writer/target/lib", name -> !name.startsWith("iceberg-")))
                        .flatMap(jars -> jars)
                        .filter(jar -> !jar.getFileName().toString().startsWith("jspecify-"))
                        .toList(),
                List.of("-Xmx384m", "io.lockwatch.lab.job.JobMain", metastore.uri(), metastore.warehouse()));
    }

    private static Path java11(Workspace workspace) {
        return workspace
                .locate(Program.JAVA_11)
                .orElseThrow(() -> new LabException("A job cannot run in a container. Install micromamba."));
    }

    private static Stream<Path> jars(Workspace workspace, String folder, Predicate<String> wanted) {
        return LabException.call("Cannot list " + folder, () -> {
                    try (Stream<Path> files = Files.list(workspace.home().resolve(folder))) {
                        return files.sorted().toList();
                    }
                })
                .stream()
                .filter(file -> file.toString().endsWith(".jar")
                        && wanted.test(file.getFileName().toString()));
    }
}
