package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.MariaDb;
import io.lockwatch.lab.Postgres;
import io.lockwatch.lab.SqlServer;
import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.DebianPrograms;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Workspace;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server's own command-line client and dump tool, with their default options. */
record SqlClient(SqlServer server) {
    /** Runs a script as the administrator, and stops at its first error. */
    Finished run(String database, String script) {
        List<String> command = command(false, server.administrator());
        if (server instanceof Postgres) {
            command.addAll(List.of("-v", "ON_ERROR_STOP=1"));
        }
        if (!database.isEmpty()) {
            command.add(database);
        }
        return finish(
                new ProcessBuilder(command)
                        .redirectInput(Path.of(Stack.file(script)).toFile()),
                "");
    }

    /** Returns the dump. */
    String dump(String database, String user, String password, String... options) {
        List<String> command = command(true, user);
        command.addAll(List.of(options));
        command.add(database);
        Finished dump = finish(new ProcessBuilder(command), password);
        assertThat(dump.status()).as(dump.err()).isZero();
        return dump.out();
    }

    int port() {
        return URI.create(server.url("").substring("jdbc:".length())).getPort();
    }

    private List<String> command(boolean dump, String user) {
        Workspace workspace = LAB.workspace();
        if (server instanceof Postgres) {
            Path program = workspace.require(Program.POSTGRES).resolveSibling(dump ? "pg_dump" : "psql");
            return new ArrayList<>(List.of(program.toString(), "-h", Ports.LOOPBACK, "-p" + port(), "-U", user));
        }
        Path program = server instanceof MariaDb
                ? workspace.debian().find(dump ? DebianPrograms.Tool.MARIADB_DUMP : DebianPrograms.Tool.MARIADB_CLIENT)
                : workspace.require(Program.MYSQLDUMP).resolveSibling(dump ? "mysqldump" : "mysql");
        return new ArrayList<>(
                List.of(program.toString(), "--no-defaults", "-h", Ports.LOOPBACK, "-P" + port(), "-u", user));
    }

    private static Finished finish(ProcessBuilder command, String password) {
        Path out = Path.of(Stack.file(""));
        command.environment().putAll(Map.of("MYSQL_PWD", password, "PGPASSWORD", password));
        try (Child child = LAB.workspace().start("client", command.redirectOutput(out.toFile()))) {
            child.awaitExit();
            return new Finished(
                    child.process().exitValue(),
                    LabException.call("Cannot read " + out, () -> Files.readString(out)),
                    child.log());
        }
    }
}
