package io.lockwatch.sql.engine;

import io.lockwatch.sql.rows.Limits;
import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.ResultMemory;
import io.lockwatch.sql.rows.ResultMemory.Result;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs queries one at a time. Its process starts with the first query, and ends after the idle time without one. */
public final class Engine implements AutoCloseable {
    private static final int QUEUE_LIMIT = 32;

    private record Job(Query query, CompletableFuture<Result> outcome) {}

    private final Limits limits;
    private final ResultMemory memory;
    private final BlockingQueue<Job> queue = new ArrayBlockingQueue<>(QUEUE_LIMIT);
    private final Thread runner = new Thread(this::runAll, "sql-engine");
    private @Nullable EngineProcess process;
    private @Nullable Job current;

    public Engine(Limits limits, ResultMemory memory) {
        this.limits = limits;
        this.memory = memory;
        runner.setDaemon(true);
    }

    public void start() {
        runner.start();
    }

    /** The query stops if another thread completes the outcome first, as a cancel or a time limit does. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void submit(Query query, CompletableFuture<Result> outcome) {
        Job job = new Job(query, outcome);
        if (!queue.offer(job)) {
            throw Refusal.Kind.OVER_LIMIT.because(
                    QUEUE_LIMIT + " queries are waiting for the engine. Try again later.");
        }
        outcome.whenComplete((result, failure) -> abandon(job));
    }

    /** The caller must have cancelled all queries. */
    @Override
    public void close() {
        runner.interrupt();
        stopProcess();
    }

    private void runAll() {
        try {
            while (true) {
                Job job = queue.poll(limits.idleTime().toMillis(), TimeUnit.MILLISECONDS);
                if (job == null) {
                    stopProcess();
                } else {
                    run(job);
                }
            }
        } catch (InterruptedException e) {
            stopProcess();
        }
    }

    private void run(Job job) {
        try {
            Result result = begin(job).run(job.query(), memory);
            end();
            if (!job.outcome().complete(result)) {
                result.close();
            }
        } catch (RuntimeException e) {
            end();
            job.outcome().completeExceptionally(e);
        }
    }

    private synchronized EngineProcess begin(Job job) {
        if (job.outcome().isDone()) {
            throw Refusal.Kind.CANCELLED.because("The query was stopped before its turn.");
        }
        if (process == null || !process.isUsable()) {
            stopProcess();
            process = new EngineProcess(limits.engineMebibytes());
        }
        current = job;
        return process;
    }

    private synchronized void end() {
        current = null;
    }

    private synchronized void abandon(Job job) {
        queue.remove(job);
        if (job.equals(current) && process != null) {
            process.kill();
        }
    }

    private synchronized void stopProcess() {
        if (process != null) {
            process.close();
            process = null;
        }
    }
}
