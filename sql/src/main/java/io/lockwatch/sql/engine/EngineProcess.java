package io.lockwatch.sql.engine;

import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.ResultMemory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.h2.Driver;

/**
 * Starts, feeds and kills the engine's process. Inside the watchdog's JVM, a query could fill the heap and could not
 * always be stopped. A separate process has its own heap, can be killed, and is given no secret.
 */
final class EngineProcess implements AutoCloseable {
    /** The JVM's exit status under ExitOnOutOfMemoryError. */
    private static final int OUT_OF_MEMORY = 3;

    private final Process process;
    private final Pipe pipe;
    private volatile boolean killed;

    EngineProcess(int heapMebibytes) {
        try {
            ProcessBuilder command = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xms16m",
                            "-Xmx" + heapMebibytes + "m",
                            "-XX:+ExitOnOutOfMemoryError",
                            // One core at most, and a quick start.
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:-UsePerfData",
                            // Standard output is the pipe.
                            "-XX:+DisplayVMOutputToStderr",
                            "-Xlog:disable",
                            "-Duser.timezone=UTC",
                            "-Duser.language=en",
                            "-Djdk.serialFilter=!*",
                            "-cp",
                            jarOf(EngineMain.class) + File.pathSeparator + jarOf(Driver.class),
                            EngineMain.class.getName())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            command.environment().clear();
            process = command.start();
        } catch (IOException | URISyntaxException e) {
            throw Refusal.Kind.FAILED.because("The SQL engine cannot start: " + e.getMessage()
                    + ". Let lockwatch start a Java process. SHOW works without one.");
        }
        pipe = new Pipe(process.getInputStream(), process.getOutputStream());
    }

    static Refusal outOfMemory() {
        return Refusal.Kind.OVER_LIMIT.because(
                "The query needs more memory than the engine has. Simplify it, or raise sql.engine-memory.");
    }

    ResultMemory.Result run(Query query, ResultMemory memory) {
        boolean pipeInSync = false;
        try {
            pipe.sendText(query.select());
            query.tables().forEach((name, content) -> {
                pipe.sendText(name);
                pipe.sendRelation(content);
            });
            pipe.sendEnd();
            ResultMemory.Result result = memory.collect(pipe.receiveRelation());
            pipeInSync = true;
            return result;
        } catch (Pipe.Refused e) {
            pipeInSync = true;
            throw e.refusal;
        } catch (UncheckedIOException e) {
            throw whyItEnded();
        } finally {
            if (!pipeInSync) {
                kill();
            }
        }
    }

    boolean isUsable() {
        return !killed && process.isAlive();
    }

    /** Any thread may call this, and it does not wait. It breaks the pipe, which ends a {@link #run}. */
    void kill() {
        killed = true;
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        awaitEnd();
    }

    private Refusal whyItEnded() {
        return awaitEnd() && process.exitValue() == OUT_OF_MEMORY
                ? outOfMemory()
                : Refusal.Kind.FAILED.because("The SQL engine ended during the query. Simplify it, or try again.");
    }

    private boolean awaitEnd() {
        try {
            return process.waitFor(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static Path jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
