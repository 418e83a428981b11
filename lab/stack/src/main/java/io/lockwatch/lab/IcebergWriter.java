package io.lockwatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.ClassData;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Iceberg writer in a JVM of its own, whose locks carry a chosen host name. */
public final class IcebergWriter implements AutoCloseable {
    /** The catalog properties that make a writer use lockwatch's jar. */
    public static final List<String> WITH_JAR =
            List.of("catalog-impl=io.lockwatch.catalog.BoundedHiveCatalog", "lock-wait=10m");

    /**
     * How a writer is started.
     *
     * @param release empty for the current Iceberg
     * @param catalog more properties of the catalog, each as {@code key=value}
     */
    public record Setup(
            String uri, String warehouse, String host, Duration heartbeat, String release, List<String> catalog) {
        public Setup(HiveMetastore metastore, String host, Duration heartbeat) {
            this(metastore.uri(), metastore.warehouse(), host, heartbeat, "", List.of());
        }

        public Setup through(String otherUri) {
            return new Setup(otherUri, warehouse, host, heartbeat, release, catalog);
        }

        public Setup ofRelease(String older) {
            return new Setup(uri, warehouse, host, heartbeat, older, catalog);
        }

        public Setup withJar(String... properties) {
            return new Setup(
                    uri,
                    warehouse,
                    host,
                    heartbeat,
                    release,
                    Stream.concat(WITH_JAR.stream(), Stream.of(properties)).toList());
        }
    }

    private final Child jvm;
    private final PrintStream commands;
    private int answersTaken;

    public IcebergWriter(Workspace workspace, HiveMetastore metastore, String host, Duration heartbeat) {
        this(workspace, new Setup(metastore, host, heartbeat));
    }

    public IcebergWriter(Workspace workspace, Setup setup) {
        List<Path> classpath = new ArrayList<>(classpath(workspace));
        List<String> arguments = new ArrayList<>();
        if (setup.release().isEmpty()) {
            arguments.addAll(new ClassData(workspace, classpath).jvmOptions());
        } else {
            Path jars = workspace.home().resolve("lab/writer/target/iceberg-" + setup.release());
            if (!Files.isDirectory(jars)) {
                throw new LabException("The lab has no Iceberg " + setup.release() + ".");
            }
            classpath.add(0, jars.resolve("*"));
        }
        arguments.addAll(List.of(
                "io.lockwatch.lab.writer.WriterMain",
                setup.uri(),
                setup.warehouse(),
                setup.host(),
                Long.toString(setup.heartbeat().toMillis())));
        arguments.addAll(setup.catalog());
        jvm = workspace.startJava("writer", classpath, arguments);
        commands = new PrintStream(jvm.process().getOutputStream(), true, UTF_8);
        expect("ready");
    }

    /** The current Iceberg, Hive's client and the jar from {@code iceberg/}, which is used only if the catalog names it. */
    public static List<Path> classpath(Workspace workspace) {
        return Stream.of("lab/writer/target/*", "lab/writer/target/lib/*")
                .map(workspace.home()::resolve)
                .toList();
    }

    /** A writer on one of the older releases that {@code lab/writer/pom.xml} fetches, which connects to that address. */
    public static IcebergWriter ofRelease(
            String release, Workspace workspace, HiveMetastore metastore, String uri, Duration heartbeat) {
        return new IcebergWriter(
                workspace,
                new Setup(metastore, "iceberg-" + release, heartbeat)
                        .ofRelease(release)
                        .through(uri));
    }

    /** A writer on the current release, which connects to that address. */
    public static IcebergWriter connectedTo(String uri, Workspace workspace, HiveMetastore metastore) {
        return new IcebergWriter(workspace, new Setup(metastore, "proxied", Duration.ofMinutes(4)).through(uri));
    }

    public void createTable(String table) {
        createTable(table, List.of());
    }

    /** Each property is {@code key=value}. */
    public void createTable(String table, List<String> properties) {
        commands.println(("create " + table + " " + String.join(" ", properties)).strip());
        expect("created");
    }

    public void append(String table, String label) {
        commit("append " + table + " " + label);
    }

    /** Runs one of the commands in the writer's {@code Operations}, which must succeed. */
    public void commit(String command) {
        commands.println(command);
        awaitCommit();
    }

    /** Runs a command, or lets a held commit go on with "go on". The answer to a failure starts with "failed". */
    public String ask(String command) {
        commands.println(command);
        return nextAnswer();
    }

    public String metadataLocation(String table) {
        return ask("location " + table);
    }

    /** Starts that many commits, one after the other, labelled with the prefix and a number. */
    public void beginSeries(String table, String prefix, int count) {
        commands.println("series " + table + " " + prefix + " " + count);
    }

    /** The commits of the series that were acknowledged, and how long each took. */
    public Map<String, Duration> awaitSeries() {
        return Stream.of(nextAnswer().split(",", -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.split("=", 2))
                .collect(Collectors.toMap(
                        pair -> pair[0], pair -> Duration.of(Long.parseLong(pair[1]), ChronoUnit.MICROS)));
    }

    /** Starts a commit, and does not wait for it. */
    public void beginAppend(String table, String label) {
        commands.println("append " + table + " " + label);
    }

    /** Starts a commit, and returns once it holds the table's lock. It keeps that until {@link #finishAppend}. */
    public void beginAppendAndHoldLock(String table, String label) {
        commands.println("hold " + table + " " + label);
        expect("holding");
    }

    /** Returns once the writer has learned that its lock is gone. */
    public void awaitFailedHeartbeat() {
        jvm.await("misses its lock", () -> jvm.log().contains("heartbeat failed"));
    }

    /** Lets a held commit go on, and does not wait for it. */
    public void goOn() {
        commands.println("go on");
    }

    public void finishAppend() {
        goOn();
        awaitCommit();
    }

    public void awaitCommit() {
        expect("committed");
    }

    /** The labels of the current snapshot and its ancestors, oldest first. */
    public List<String> commitsOf(String table) {
        return List.of(ask("list " + table).split(",", -1));
    }

    public ProcessHandle process() {
        return jvm.process().toHandle();
    }

    /** Stops the whole JVM, heartbeats included, as a long garbage collection would. */
    public void freeze() {
        jvm.signal("STOP");
    }

    public void thaw() {
        jvm.signal("CONT");
    }

    /** With SIGKILL, as the kernel does when memory runs out. */
    public void kill() {
        jvm.close();
    }

    @Override
    public void close() {
        kill();
    }

    private void expect(String answer) {
        String given = nextAnswer();
        if (!given.equals(answer)) {
            throw new LabException("The writer said '" + given + "' instead of '" + answer + "'.");
        }
    }

    /** Waits for the answer to a command that has only been started. */
    public String nextAnswer() {
        jvm.await("answers", () -> answers().size() > answersTaken);
        return answers().get(answersTaken++);
    }

    private List<String> answers() {
        return jvm.log()
                .lines()
                .filter(line -> line.startsWith("> "))
                .map(line -> line.substring(2))
                .toList();
    }
}
