package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.DebianPrograms;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Started;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Debian's MariaDB, with a row-based binlog. */
public final class MariaDb implements MySqlFamily {
    private final int port = Ports.free();
    private final Child server;

    public MariaDb(Workspace workspace, String... extraFlags) {
        Path folder = workspace.newFolder("mariadb");
        List<String> flags = new ArrayList<>(List.of(
                "--no-defaults",
                "--basedir=" + workspace.debian().prefixOf(DebianPrograms.Tool.MARIADB),
                "--datadir=" + folder.resolve("data"),
                "--innodb-log-file-size=16M"));
        if ("root".equals(System.getProperty("user.name"))) {
            flags.add("--user=root");
        }
        start(
                        workspace,
                        DebianPrograms.Tool.MARIADB_INSTALL,
                        flags,
                        "--force",
                        "--skip-test-db",
                        "--auth-root-authentication-method=normal")
                .awaitExit();
        flags.addAll(List.of(
                "--socket=" + folder.resolve("socket"),
                "--bind-address=" + Ports.LOOPBACK,
                "--port=" + port,
                "--log-bin=binlog",
                "--binlog-format=ROW"));
        server = start(workspace, DebianPrograms.Tool.MARIADB, flags, extraFlags);
        server.awaitPort(port);
    }

    @Override
    public String url(String database) {
        return "jdbc:mariadb://" + Ports.LOOPBACK + ":" + port + "/" + database;
    }

    /** Before 4.0, the metastore refuses a database that calls itself MariaDB. */
    @Override
    public String urlFor(HiveRelease release, String database) {
        return url(database) + (release.isBefore4() ? "?useMysqlMetadata=true" : "");
    }

    @Override
    public String driver() {
        return "org.mariadb.jdbc.Driver";
    }

    @Override
    public Started server() {
        return server;
    }

    @Override
    public void close() {
        server.close();
    }

    private static Child start(Workspace workspace, DebianPrograms.Tool tool, List<String> flags, String... more) {
        List<String> command =
                new ArrayList<>(List.of(workspace.debian().find(tool).toString()));
        command.addAll(flags);
        command.addAll(List.of(more));
        return workspace.start("mariadb", new ProcessBuilder(command));
    }
}
