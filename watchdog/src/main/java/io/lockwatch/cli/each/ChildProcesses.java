package io.lockwatch.cli.each;

import io.lockwatch.events.text.Ages;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs one command for many tables, without a shell. */
public final class ChildProcesses {
    public static final String PLACEHOLDER = "{}";

    /** From SIGTERM to SIGKILL. A writer that is killed under its lock leaves a zombie, so it gets time to let go. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** How long to wait for output that a command's own background process keeps open, or for a late signal. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private static final Duration CENSUS = Duration.ofMillis(250);
    private static final Duration FOR_EVER = Duration.ofDays(36_500);
    private static final int KILLED_BY_SIGINT = 130;

    /** There is no failure if the command exited with 0. */
    public record Ending(String table, Optional<TableOutcomes.Failed> failure) {}

    private final List<String> command;
    private final Predicate<String> isWithheld;
    private final Duration timeout;
    private final ProgressScreen screen;
    private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
    private final BlockingQueue<Ending> endings = new LinkedBlockingQueue<>();

    /** The commands get the environment, less the variables whose names are withheld. */
    public ChildProcesses(
            List<String> command, Predicate<String> isWithheld, Optional<Duration> timeout, ProgressScreen screen) {
        this.command = command;
        this.isWithheld = isWithheld;
        this.timeout = timeout.orElse(FOR_EVER);
        this.screen = screen;
    }

    public void start(String table) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                command.stream().map(word -> word.replace(PLACEHOLDER, table)).toList());
        builder.environment().keySet().removeIf(isWithheld);
        Process process = builder.start();
        process.getOutputStream().close();
        CompletableFuture<Void> output = CompletableFuture.allOf(
                inBackground(() -> screen.relay(process.getInputStream(), false)),
                inBackground(() -> screen.relay(process.getErrorStream(), true)));
        daemon(() -> {
            Optional<TableOutcomes.Failed> failure = supervise(table, process);
            await(output, LINGER);
            endings.add(new Ending(table, failure));
        });
    }

    /** Empty if no command ends in that time. */
    public Optional<Ending> nextEnding(long millis) throws InterruptedException {
        return Optional.ofNullable(endings.poll(millis, TimeUnit.MILLISECONDS));
    }

    /** Any thread may call this. Each running command still has its ending. */
    public void stop() {
        stop.complete(true);
    }

    public boolean areStopped() {
        return stop.isDone();
    }

    private Optional<TableOutcomes.Failed> supervise(String table, Process process) {
        // Ctrl-C ends a script at once, and leaves its background jobs. They can be found only while it runs.
        Set<ProcessHandle> family = new HashSet<>(Set.of(process.toHandle()));
        long start = System.nanoTime();
        for (Duration left = timeout;
                process.isAlive() && !areStopped() && !left.isNegative();
                left = timeout.minusNanos(System.nanoTime() - start)) {
            family.removeIf(member -> !member.isAlive());
            process.descendants().forEach(family::add);
            awaitExit(process, Collections.min(List.of(left, CENSUS)));
        }
        if (process.isAlive()) {
            String length = timeout.toSeconds() > 0 ? Ages.of(timeout.toMillis()) : timeout.toMillis() + "ms";
            String reason = areStopped() ? "interrupted" : "timed out after " + length;
            terminate(family);
            awaitExit(process, LINGER);
            return Optional.of(new TableOutcomes.Failed(table, null, reason));
        }
        int status = process.exitValue();
        if (status == KILLED_BY_SIGINT) {
            // Ctrl-C reaches the command first. The next one must not start before it has reached lockwatch too.
            await(stop, LINGER);
        }
        if (areStopped()) {
            terminate(family);
        }
        return status == 0
                ? Optional.empty()
                : Optional.of(new TableOutcomes.Failed(
                        table, status, areStopped() ? "interrupted" : "exit status " + status));
    }

    /** The family is listed first: once a parent is gone, its children can no longer be found. */
    private static void terminate(Set<ProcessHandle> known) {
        List<ProcessHandle> family = known.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ChildProcesses::familyOf)
                .distinct()
                .toList();
        family.forEach(ProcessHandle::destroy);
        await(
                CompletableFuture.allOf(
                        family.stream().map(ProcessHandle::onExit).toArray(CompletableFuture[]::new)),
                GRACE);
        List<ProcessHandle> stubborn = family.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ChildProcesses::familyOf)
                .toList();
        stubborn.forEach(ProcessHandle::destroyForcibly);
    }

    private static void awaitExit(Process process, Duration limit) {
        try {
            process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Stream<ProcessHandle> familyOf(ProcessHandle root) {
        return Stream.concat(Stream.of(root), root.descendants());
    }

    private static void await(CompletableFuture<?> event, Duration limit) {
        event.handle((result, error) -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, ChildProcesses::daemon);
    }

    private static void daemon(Runnable work) {
        Thread thread = new Thread(work, "lockwatch-each");
        thread.setDaemon(true);
        thread.start();
    }
}
