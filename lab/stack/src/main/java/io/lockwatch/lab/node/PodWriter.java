package io.lockwatch.lab.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.ClassData;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.PrivateNamespaces;
import java.io.File;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A real Iceberg writer that is the first process of a container, and locks under its pod's own host name. It is steered
 * through a named pipe, so after a restart, or in a new pod with the same spec, the next run takes the next command.
 */
public final class PodWriter implements AutoCloseable {
    /** Iceberg's default. */
    public static final Duration USUAL_HEARTBEAT = Duration.ofMinutes(4);

    private final Node node;
    private final NodePod pod;
    private final String container;
    private final ObjectNode spec;
    private final Path output;
    private final RandomAccessFile commands;
    private int answersTaken;

    /** It runs once {@link #start} is called, or once a controller makes the pod from {@link #spec}. */
    public PodWriter(Lab lab, PodName name, String container, Duration heartbeat) {
        node = lab.node();
        pod = node.pod(name);
        this.container = container;
        // Not in the workspace, whose cleaning opens each file and would hang on a pipe. It goes with the namespaces.
        Path folder = LabException.call("Cannot make a folder", () -> Files.createTempDirectory("pod-writer-"));
        Path pipe = folder.resolve("commands");
        output = lab.workspace().write(folder.resolve("output.log"), "");
        lab.workspace()
                .start("mkfifo", new ProcessBuilder("mkfifo", pipe.toString()))
                .awaitSuccess();
        // Opened for reading too, so that it keeps the commands while no writer runs.
        commands = LabException.call("Cannot open " + pipe, () -> new RandomAccessFile(pipe.toFile(), "rw"));
        List<Path> classpath = IcebergWriter.classpath(lab.workspace());
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "exec \"$@\" <\"$0/commands\" >>\"$0/output.log\" 2>&1",
                folder.toString(),
                PrivateNamespaces.java(),
                "-Xmx200m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xverify:none"));
        command.addAll(new ClassData(lab.workspace(), classpath).optionsIfReady());
        command.addAll(List.of(
                "-cp",
                classpath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                "io.lockwatch.lab.writer.WriterMain",
                Node.fromPods(lab.metastore().uri()),
                lab.metastore().warehouse(),
                "",
                Long.toString(heartbeat.toMillis())));
        spec = node.podSpec(container, command);
    }

    /** Makes it use lockwatch's catalog jar. Call it before {@link #start}. */
    public PodWriter withJar() {
        IcebergWriter.WITH_JAR.forEach(spec.withArray("/containers/0/command")::add);
        return this;
    }

    /** The pod's spec, which may be changed until the pod is made. Its restart policy is {@code Never}. */
    public ObjectNode spec() {
        return spec;
    }

    public NodePod pod() {
        return pod;
    }

    /** Makes the pod, after the caller has had its say on the manifest, and once no other has its name. */
    public PodWriter start(Consumer<ObjectNode> edit) {
        pod.awaitGone();
        node.run(pod.name(), spec, edit);
        return this;
    }

    /** Returns once the current run, or the next one, takes commands. */
    public void awaitReady() {
        awaitAnswer("ready");
    }

    /** Starts a commit, and returns once it holds the table's lock. It keeps that until {@link #finishAppend}. */
    public void beginAppendAndHoldLock(String table, String label) {
        send("hold " + table + " " + label);
        awaitAnswer("holding");
    }

    public void finishAppend() {
        send("go on");
        awaitAnswer("committed");
    }

    /** Lets a held commit go on, and returns what the writer says of it. */
    public String goOn() {
        send("go on");
        Await.until(pod.name().name() + " answers", () -> answers().size() > answersTaken);
        return answers().get(answersTaken++);
    }

    /** Waits for that answer, whatever it says before it. */
    public void skipAnswersUntil(String wanted) {
        Await.until(pod.name().name() + " says " + wanted, () -> answers().lastIndexOf(wanted) >= answersTaken);
        answersTaken = answers().lastIndexOf(wanted) + 1;
    }

    /** Waits until it runs. */
    public ProcessHandle process() {
        return pod.process(container);
    }

    /** With SIGKILL, as the kernel does when memory runs out. Returns once the process has ended. */
    public void kill() {
        ProcessHandle process = process();
        process.destroyForcibly();
        Await.until("the writer has ended", () -> !process.isAlive());
    }

    /** Stops the whole JVM, heartbeats included, as a long garbage collection would. */
    public void freeze() {
        pod.signal(container, "STOP");
    }

    public void thaw() {
        pod.signal(container, "CONT");
    }

    /** Deletes the pod if it is still there, and does not wait for that. */
    @Override
    public void close() {
        pod.deleteIfPresent();
        LabException.run("Cannot close the pipe", commands::close);
    }

    /** Sends one of the writer's commands, and does not wait for its answer. */
    public void send(String command) {
        LabException.run("Cannot write to the pipe", () -> commands.write((command + "\n").getBytes(UTF_8)));
    }

    /** Each run begins by saying "ready", which a caller need not wait for. */
    private void awaitAnswer(String expected) {
        String answer;
        do {
            try {
                Await.until(pod.name().name() + " answers", () -> answers().size() > answersTaken);
            } catch (LabException e) {
                throw new LabException(e.getMessage() + " Its output:\n" + output() + "\nIts pod: "
                        + pod.json().path("status"));
            }
            answer = answers().get(answersTaken++);
        } while (answer.equals("ready") && !expected.equals("ready"));
        if (!answer.equals(expected)) {
            throw new LabException("The writer said '" + answer + "' instead of '" + expected + "'.");
        }
    }

    private List<String> answers() {
        return output().lines()
                .filter(line -> line.startsWith("> "))
                .map(line -> line.substring(2))
                .toList();
    }

    private String output() {
        return LabException.call("Cannot read " + output, () -> new String(Files.readAllBytes(output), UTF_8));
    }
}
