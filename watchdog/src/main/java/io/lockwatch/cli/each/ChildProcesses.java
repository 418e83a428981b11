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

    /**
     * The time from SIGTERM to SIGKILL. A writer that is killed while it holds a lock leaves a zombie, so it may unlock
     * first.
     */
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** How long to wait for output that a command's own background process keeps open, or for a late signal. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private static final Duration DESCENDANTS_POLL = Duration.ofMillis(250);
    private static final Duration FOR_EVER = Duration.ofDays(36_500);
    private static final int KILLED_BY_SIGINT = 130;

    /** How one table's command ended. There is no failure if it exited with 0. */
    public record Exit(String table, Optional<TableOutcomes.Failed> failure) {}

    private final List<String> command;
    private final Predicate<String> isHidden;
    private final Duration timeout;
    private final ProgressScreen screen;
    private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
    private final BlockingQueue<Exit> exits = new LinkedBlockingQueue<>();

    /** The commands inherit the environment, without the variables that {@code isHidden} picks by name. */
    public ChildProcesses(
            List<String> command, Predicate<String> isHidden, Optional<Duration> timeout, ProgressScreen screen) {
        this.command = command;
        this.isHidden = isHidden;
        this.timeout = timeout.orElse(FOR_EVER);
        this.screen = screen;
    }

    public void start(String table) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                command.stream().map(word -> word.replace(PLACEHOLDER, table)).toList());
        builder.environment().keySet().removeIf(isHidden);
        Process process = builder.start();
        process.getOutputStream().close();
        CompletableFuture<Void> output = CompletableFuture.allOf(
                inBackground(() -> screen.relay(process.getInputStream(), false)),
                inBackground(() -> screen.relay(process.getErrorStream(), true)));
        daemon(() -> {
            Optional<TableOutcomes.Failed> failure = supervise(table, process);
            await(output, LINGER);
            exits.add(new Exit(table, failure));
        });
    }

    /** Empty if no command ends in that time. */
    public Optional<Exit> nextExit(long millis) throws InterruptedException {
        return Optional.ofNullable(exits.poll(millis, TimeUnit.MILLISECONDS));
    }

    /** Ends the running commands; {@link #nextExit} still reports each. Any thread may call this. */
    public void stop() {
        stop.complete(true);
    }

    public boolean areStopped() {
        return stop.isDone();
    }

    private Optional<TableOutcomes.Failed> supervise(String table, Process process) {
        // Ctrl-C ends a script at once, but not its background jobs. Those can be found only while the script runs, so
        // they are noted as it goes.
        Set<ProcessHandle> processTree = new HashSet<>(Set.of(process.toHandle()));
        long start = System.nanoTime();
        for (Duration left = timeout;
                process.isAlive() && !areStopped() && !left.isNegative();
                left = timeout.minusNanos(System.nanoTime() - start)) {
            processTree.removeIf(member -> !member.isAlive());
            process.descendants().forEach(processTree::add);
            awaitExit(process, Collections.min(List.of(left, DESCENDANTS_POLL)));
        }
        if (process.isAlive()) {
            String length = timeout.toSeconds() > 0 ? Ages.of(timeout.toMillis()) : timeout.toMillis() + "ms";
            String reason = areStopped() ? "interrupted" : "timed out after " + length;
            terminate(processTree);
            awaitExit(process, LINGER);
            return Optional.of(new TableOutcomes.Failed(table, null, reason));
        }
        int status = process.exitValue();
        if (status == KILLED_BY_SIGINT) {
            // Ctrl-C may reach the command before it reaches lockwatch. Wait for it, or the next command would start.
            await(stop, LINGER);
        }
        if (areStopped()) {
            terminate(processTree);
        }
        return status == 0
                ? Optional.empty()
                : Optional.of(new TableOutcomes.Failed(
                        table, status, areStopped() ? "interrupted" : "exit status " + status));
    }

    /** Lists all descendants before it signals any: once a parent is gone, its children can no longer be found. */
    private static void terminate(Set<ProcessHandle> known) {
        List<ProcessHandle> processTree = known.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ChildProcesses::withDescendants)
                .distinct()
                .toList();
        processTree.forEach(ProcessHandle::destroy);
        await(
                CompletableFuture.allOf(
                        processTree.stream().map(ProcessHandle::onExit).toArray(CompletableFuture[]::new)),
                GRACE);
        List<ProcessHandle> survivors = processTree.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ChildProcesses::withDescendants)
                .toList();
        survivors.forEach(ProcessHandle::destroyForcibly);
    }

    private static void awaitExit(Process process, Duration limit) {
        try {
            process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Stream<ProcessHandle> withDescendants(ProcessHandle root) {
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
