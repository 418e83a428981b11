package io.lockwatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Workspace;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** A real Iceberg writer in a JVM of its own, whose locks carry a chosen host name. */
public final class IcebergWriter implements AutoCloseable {
    private final Child jvm;
    private final PrintStream commands;
    private int answersTaken;

    public IcebergWriter(Workspace workspace, HiveMetastore metastore, String host, Duration heartbeat) {
        jvm = workspace.startJava(
                "writer",
                workspace.newFolder("writer"),
                "io.lockwatch.lab.writer.WriterMain",
                metastore.uri(),
                metastore.warehouse(),
                host,
                Long.toString(heartbeat.toMillis()));
        commands = new PrintStream(jvm.process().getOutputStream(), true, UTF_8);
        expect("ready");
    }

    public void createTable(String table) {
        commands.println("create " + table);
        expect("created");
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

    public void finishAppend() {
        commands.println("go on");
        awaitCommit();
    }

    public void awaitCommit() {
        expect("committed");
    }

    /** The labels of the table's snapshots, oldest first. */
    public List<String> commitsOf(String table) {
        commands.println("list " + table);
        return List.of(nextAnswer().split(",", -1));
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

    private String nextAnswer() {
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
