package io.lockwatch.sql;

import io.lockwatch.events.text.Printable;
import io.lockwatch.sql.engine.Engine;
import io.lockwatch.sql.hiveql.Parser;
import io.lockwatch.sql.hiveql.Statement;
import io.lockwatch.sql.rows.Limits;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.rows.ResultMemory;
import io.lockwatch.sql.tables.Readings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns statements into operations. A listing is answered at once, so a slow SELECT never holds up SHOW LOCKS. */
final class Statements implements AutoCloseable {
    private final Limits limits;
    private final Readings readings;
    private final ResultMemory memory;
    private final Engine engine;

    Statements(Limits limits, Readings readings) {
        this.limits = limits;
        this.readings = readings;
        memory = new ResultMemory(limits);
        engine = new Engine(limits, memory);
    }

    void start() {
        engine.start();
    }

    /** The client's own time limit applies if it is shorter than ours. Zero means that it has none. */
    Operation execute(String text, Session session, long clientSeconds) {
        Statement statement = Parser.parse(text, session.database(), readings);
        if (statement instanceof Statement.Use use) {
            session.use(use.database());
            return list(Relation.NONE);
        }
        List<String> log = readings.warnings().stream()
                .map(warning -> "WARN  : " + Printable.of(warning))
                .toList();
        if (statement instanceof Statement.Listing listing) {
            return list(listing.relation(), log);
        }
        Duration limit = clientSeconds > 0 && clientSeconds < limits.queryTime().toSeconds()
                ? Duration.ofSeconds(clientSeconds)
                : limits.queryTime();
        CompletableFuture<ResultMemory.Result> outcome = new CompletableFuture<>();
        engine.submit(((Statement.Select) statement).query(), outcome);
        return new Operation(outcome.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS), true, limit, log);
    }

    Operation list(Relation relation) {
        return list(relation, List.of());
    }

    @Override
    public void close() {
        engine.close();
    }

    private Operation list(Relation relation, List<String> log) {
        return new Operation(
                CompletableFuture.completedFuture(memory.collect(relation)),
                !relation.columns().isEmpty(),
                limits.queryTime(),
                log);
    }
}
