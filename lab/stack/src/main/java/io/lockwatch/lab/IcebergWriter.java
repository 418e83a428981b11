package io.lockwatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Iceberg writer in a JVM of its own, whose locks carry a chosen host name. */
public final class IcebergWriter implements AutoCloseable {
    private final Child jvm;
    private final PrintStream commands;
    private int answersTaken;

    public IcebergWriter(Workspace workspace, HiveMetastore metastore, String host, Duration heartbeat) {
        this(workspace, workspace.newFolder("writer"), metastore.uri(), metastore.warehouse(), host, heartbeat);
    }

    private IcebergWriter(
            Workspace workspace, Path firstOnClasspath, String uri, String warehouse, String host, Duration heartbeat) {
        jvm = workspace.startJava(
                "writer",
                firstOnClasspath,
                "io.lockwatch.lab.writer.WriterMain",
                uri,
                warehouse,
                host,
                Long.toString(heartbeat.toMillis()));
        commands = new PrintStream(jvm.process().getOutputStream(), true, UTF_8);
        expect("ready");
    }

    /** A writer on one of the older releases that {@code lab/writer/pom.xml} fetches, which connects to that address. */
    public static IcebergWriter ofRelease(
            String release, Workspace workspace, HiveMetastore metastore, String uri, Duration heartbeat) {
        Path jars = workspace.home().resolve("lab/writer/target/iceberg-" + release);
        if (!Files.isDirectory(jars)) {
            throw new LabException("The lab has no Iceberg " + release + ".");
        }
        return new IcebergWriter(
                workspace, jars.resolve("*"), uri, metastore.warehouse(), "iceberg-" + release, heartbeat);
    }

    /** A writer on the current release, which connects to that address. */
    public static IcebergWriter connectedTo(String uri, Workspace workspace, HiveMetastore metastore) {
        return new IcebergWriter(
                workspace, workspace.newFolder("writer"), uri, metastore.warehouse(), "proxied", Duration.ofMinutes(4));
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
