package io.lockwatch.sql.engine;

import static java.util.Objects.requireNonNull;

import io.lockwatch.sql.rows.Refusal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.sql.SQLException;

/** The engine's process. It answers one request after another, until its input ends or the watchdog kills it. */
public final class EngineMain {
    private EngineMain() {}

    public static void main(String[] arguments) throws SQLException {
        // Watch the parent too: during a query nothing reads the input, so its end would go unnoticed.
        ProcessHandle.current().parent().ifPresent(EngineMain::endWith);
        Pipe pipe = new Pipe(System.in, new FileOutputStream(FileDescriptor.out));
        System.setOut(System.err);
        while (true) {
            answer(pipe);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void endWith(ProcessHandle watchdog) {
        watchdog.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
    }

    private static void answer(Pipe pipe) throws SQLException {
        String select = requireNonNull(pipe.receiveText());
        try (Database database = new Database()) {
            for (String table = pipe.receiveText(); table != null; table = pipe.receiveText()) {
                database.load(table, pipe.receiveRelation());
            }
            try {
                pipe.sendRelation(database.query(select));
            } catch (Refusal refusal) {
                pipe.sendRefusal(refusal);
            }
        }
    }
}
