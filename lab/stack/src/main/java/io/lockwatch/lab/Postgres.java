package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server that allows logical replication. */
public final class Postgres implements SqlServer {
    /** PostgreSQL refuses root. This is another user, who can still reach root's folders. */
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override");

    private final Workspace workspace;
    private final int port = Ports.free();
    private final Child server;

    /** Each setting is {@code name=value}. */
    public Postgres(Workspace workspace, String... settings) {
        this(workspace, "initdb", Stream.of("-E", "UTF8", "--no-locale"), settings);
    }

    /** The program makes the data folder. */
    private Postgres(Workspace workspace, String program, Stream<String> arguments, String... settings) {
        this.workspace = workspace;
        Path data = workspace.newFolder("postgres").resolve("data");
        start(program, Stream.concat(Stream.of("-D", data.toString(), "-U", administrator(), "--no-sync"), arguments))
                .awaitExit();
        workspace.write(
                data.resolve("pg_hba.conf"),
                "host all,replication postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        Stream<String> all = Stream.concat(
                Stream.of(
                        "listen_addresses=" + Ports.LOOPBACK,
                        "port=" + port,
                        "unix_socket_directories=",
                        "dynamic_shared_memory_type=mmap",
                        "max_connections=300",
                        "fsync=off",
                        "wal_level=logical"),
                Stream.of(settings));
        server = start("postgres", Stream.concat(Stream.of("-D", data.toString()), all.map("--"::concat)));
        server.await("takes connections", this::answers);
    }

    /** A new server that replays all that this one writes, until {@code pg_promote()} is called on it. */
    public Postgres standby() {
        return new Postgres(
                workspace,
                "pg_basebackup",
                Stream.of("-h", Ports.LOOPBACK, "-p" + port, "--checkpoint=fast", "--write-recovery-conf"));
    }

    @Override
    public String url(String database) {
        return "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/" + database;
    }

    @Override
    public String driver() {
        return "org.postgresql.Driver";
    }

    @Override
    public String scriptDialect() {
        return "postgres";
    }

    @Override
    public String administrator() {
        return "postgres";
    }

    @Override
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database + "?socketTimeout=120"), administrator(), "");
    }

    @Override
    public void createDatabase(String database) {
        execute("postgres", "CREATE DATABASE " + database);
    }

    @Override
    public void admitMetastore(String database, String user, String password) {
        execute(database, """
                DO $$ BEGIN CREATE USER %1$s PASSWORD '%2$s'; EXCEPTION WHEN duplicate_object THEN NULL; END $$;
                GRANT ALL ON ALL TABLES IN SCHEMA public TO %1$s;
                GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO %1$s""".formatted(user, password));
    }

    @Override
    public void createWatchdogUser(String database, String user, String password) {
        boolean quoted =
                column(database, "SELECT to_regclass('hive_locks') IS NULL").contains("t");
        execute(database, """
                CREATE USER %1$s REPLICATION PASSWORD '%2$s';
                GRANT SELECT, DELETE ON %3$s TO %1$s;
                GRANT SELECT ON %4$s TO %1$s;
                CREATE PUBLICATION lockwatch FOR TABLE %3$s, %4$s""".formatted(
                        user, password, quoted ? "\"HIVE_LOCKS\"" : "hive_locks", quoted ? "\"TXNS\"" : "txns"));
    }

    @Override
    public Started server() {
        return server;
    }

    @Override
    public void close() {
        // Killed, it would leave its shared memory behind.
        server.signal("QUIT");
        server.awaitExit();
    }

    private boolean answers() {
        try (Connection connection = connect("postgres")) {
            return connection.isValid(1);
        } catch (SQLException e) {
            return false;
        }
    }

    private Child start(String program, Stream<String> arguments) {
        List<String> command = new ArrayList<>("root".equals(System.getProperty("user.name")) ? AS_NOBODY : List.of());
        command.add(workspace.require(Program.POSTGRES).resolveSibling(program).toString());
        arguments.forEach(command::add);
        return workspace.start(program, new ProcessBuilder(command));
    }
}
