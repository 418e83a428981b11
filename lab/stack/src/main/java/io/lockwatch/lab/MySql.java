package io.lockwatch.lab;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A MySQL server whose database {@code hive} has the schema of Hive 4.0.0. Root has no password. */
public final class MySql implements MySqlFamily {
    private final Workspace workspace;
    private final Path data;
    private final int port = Ports.free();
    private final List<String> extraFlags;
    private Started server;

    public MySql(Workspace workspace, String... extraFlags) {
        this.workspace = workspace;
        this.extraFlags = List.of(extraFlags);
        data = workspace.newFolder("mysql").resolve("data");
        // Making the folder takes ten times as long as copying it. It fits only the program that made it.
        String program = workspace
                .locate(Program.MYSQL)
                .map(file -> file + "@" + file.toFile().lastModified())
                .orElse("image");
        Path template = workspace.cache().resolve("mysql-hive-4.0.0-" + Integer.toHexString(program.hashCode()));
        if (Files.isDirectory(template)) {
            // auto.cnf holds the server's UUID, and a replica refuses a primary that has its own.
            LabException.run(
                    "Cannot copy " + template,
                    () -> FileUtils.copyDirectory(
                            template.toFile(),
                            data.toFile(),
                            file -> !file.getName().equals("auto.cnf")));
        } else {
            initialise();
            LabException.run("Cannot write " + template, () -> keepAs(template));
        }
        server = launch(this.extraFlags);
    }

    public int port() {
        return port;
    }

    @Override
    public String url(String database) {
        return "jdbc:mysql://" + Ports.LOOPBACK + ":" + port + "/" + database;
    }

    @Override
    public String driver() {
        return "com.mysql.cj.jdbc.Driver";
    }

    /** A connection as root. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url("?allowMultiQueries=true&socketTimeout=120000"), "root", "");
    }

    /** Runs one statement or several, as root. */
    public void execute(String sql) {
        LabException.run("MySQL refused a statement", () -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        });
    }

    /** The first column of a query's rows. */
    public List<String> column(String sql) {
        return column("", sql);
    }

    @Override
    public Started server() {
        return server;
    }

    /** Kills the server if it runs, and starts it on the same data and port. */
    public void restart() {
        server.close();
        server = launch(extraFlags);
    }

    @Override
    public void close() {
        server.close();
    }

    private void initialise() {
        try (Started setup = workspace.start(Program.MYSQL, flags(List.of("--initialize-insecure")))) {
            setup.awaitExit();
        }
        try (Started loading = launch(List.of("--skip-log-bin"))) {
            HiveRelease.V4_0_0.createDatabase(workspace, this, "hive");
            execute("SHUTDOWN");
            loading.awaitExit();
        }
    }

    /** Renamed into place, so that no other lab ever sees half a template. */
    private void keepAs(Path template) throws IOException {
        Path draft = Files.createTempDirectory(Files.createDirectories(workspace.cache()), "draft-");
        FileUtils.copyDirectory(data.toFile(), draft.toFile());
        if (!draft.toFile().renameTo(template.toFile())) {
            FileUtils.deleteDirectory(draft.toFile());
        }
    }

    private Started launch(List<String> more) {
        Started started = workspace.start(Program.MYSQL, flags(more));
        started.await("takes connections", this::answers);
        return started;
    }

    private boolean answers() {
        try (Connection connection = connect()) {
            return connection.isValid(1);
        } catch (SQLException e) {
            return false;
        }
    }

    private List<String> flags(List<String> more) {
        List<String> flags = new ArrayList<>(List.of(
                "--no-defaults",
                "--datadir=" + data,
                "--socket=" + data.resolveSibling("socket"),
                "--bind-address=" + Ports.FOR_PODS_TOO,
                "--port=" + port,
                "--loose-mysqlx=OFF",
                "--secure-file-priv=NULL",
                "--performance-schema=OFF",
                "--innodb-buffer-pool-size=128M",
                "--loose-innodb-redo-log-capacity=32M"));
        if ("root".equals(System.getProperty("user.name"))) {
            flags.add("--user=root");
        }
        flags.addAll(more);
        return flags;
    }
}
