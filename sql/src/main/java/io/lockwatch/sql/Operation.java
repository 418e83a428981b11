package io.lockwatch.sql;

import io.lockwatch.events.text.Ages;
import io.lockwatch.sql.rows.Column;
import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.ResultMemory.Result;
import io.lockwatch.sql.rows.Row;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;

/**
 * One statement or metadata call, with a cursor over its rows and another over its log. Clients fetch until they get no
 * rows, so a cursor stays at the end until the client rewinds it.
 */
final class Operation {
    private static final List<Column> LOG_COLUMNS = Column.list("operation_log");

    /** The answer to one fetch. */
    record Batch(List<Column> columns, int offset, List<Row> rows, boolean hasMore) {}

    private final CompletableFuture<Result> outcome;
    private final boolean hasResultSet;
    private final Duration timeLimit;
    private final List<String> log;
    private int rowsFetched;
    private int linesFetched;

    /** The outcome completes within the time limit. */
    Operation(CompletableFuture<Result> outcome, boolean hasResultSet, Duration timeLimit, List<String> log) {
        this.outcome = outcome;
        this.hasResultSet = hasResultSet;
        this.timeLimit = timeLimit;
        this.log = log;
    }

    boolean hasResultSet() {
        return hasResultSet;
    }

    boolean endsWithin(Duration time) {
        return outcome.handle((result, failure) -> true)
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Waits until the operation has ended, and returns why it failed, if it did. */
    Optional<Refusal> failure() {
        try {
            result();
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        }
    }

    List<Column> columns() {
        return result().columns();
    }

    Batch fetchRows(boolean rewind, long count) {
        Result result = result();
        synchronized (this) {
            int from = rewind ? 0 : rowsFetched;
            List<Row> rows = result.page(from, count);
            rowsFetched = from + rows.size();
            return new Batch(result.columns(), from, rows, rowsFetched < result.size());
        }
    }

    synchronized Batch fetchLog(boolean rewind, long count) {
        int from = rewind ? 0 : linesFetched;
        List<Row> lines = log.stream().skip(from).limit(count).map(Row::of).toList();
        linesFetched = from + lines.size();
        return new Batch(LOG_COLUMNS, from, lines, linesFetched < log.size());
    }

    /** Does nothing to an operation that has ended. */
    void cancel() {
        outcome.completeExceptionally(Refusal.Kind.CANCELLED.because("The query was cancelled."));
    }

    void close() {
        cancel();
        if (!outcome.isCompletedExceptionally()) {
            outcome.join().close();
        }
    }

    /**
     * What a client is told about an exception. Only a refusal's message is known to hold no secret; any other is
     * logged.
     */
    static Refusal refusalFor(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        }
        LoggerFactory.getLogger(Operation.class).warn("A SQL call has failed", failure);
        return Refusal.Kind.FAILED.because("The call has failed. lockwatch's log says why.");
    }

    private Result result() {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof TimeoutException) {
                throw Refusal.Kind.TIMED_OUT.because(
                        "The query was stopped at its time limit of " + Ages.of(timeLimit.toMillis())
                                + ". Simplify it, or raise the client's limit or sql.query-time.");
            }
            throw refusalFor(e.getCause() == null ? e : e.getCause());
        }
    }
}
