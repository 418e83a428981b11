package io.lockwatch.lab;

import io.lockwatch.lab.process.Child;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hadoop's own NameNode and DataNode. Its superuser is this JVM's user. */
public final class HdfsServer implements AutoCloseable {
    private final String rpc = freeAddress();
    private final String web = freeAddress();
    private final Child server;

    private HdfsServer(Workspace workspace, Path content, Function<HdfsServer, Map<String, String>> more) {
        Path folder = workspace.newFolder("hdfs");
        Map<String, String> settings = new TreeMap<>(Map.of(
                "fs.defaultFS",
                "hdfs://" + rpc,
                "hadoop.tmp.dir",
                folder.toString(),
                "dfs.replication",
                "1",
                "dfs.namenode.http-address",
                web,
                "dfs.datanode.hostname",
                Ports.LOOPBACK,
                "dfs.datanode.address",
                freeAddress(),
                "dfs.datanode.ipc.address",
                freeAddress(),
                "dfs.datanode.http.address",
                freeAddress(),
                "dfs.namenode.resource.du.reserved",
                "0"));
        settings.putAll(more.apply(this));
        Stream.of("core-site.xml", "hdfs-site.xml")
                .forEach(file -> workspace.write(folder.resolve(file), HiveMetastore.asHadoopXml(settings)));
        // Maven's jars lack the web pages, and the daemons do not start without their folders.
        Stream.of("hdfs", "datanode", "static")
                .forEach(pages -> folder.resolve("webapps/" + pages).toFile().mkdirs());
        Path target = workspace.home().resolve("lab/hdfs/target");
        List<String> arguments = new ArrayList<>(List.of(
                "--add-opens=java.base/java.lang=ALL-UNNAMED", "io.lockwatch.lab.hdfs.HdfsMain", content.toString()));
        if (settings.containsKey("java.security.krb5.conf")) {
            arguments.add(0, "-Djava.security.krb5.conf=" + settings.get("java.security.krb5.conf"));
        }
        Child child =
                workspace.startJava("hdfs", List.of(folder, target.resolve("*"), target.resolve("lib/*")), arguments);
        child.await("is ready", () -> child.log().contains("> ready"));
        server = child;
    }

    /** Starts with a copy of that folder as {@code /lake}. The umask, such as 077, says who may read new files. */
    public static HdfsServer holding(Workspace workspace, Path content, String umask) {
        return new HdfsServer(workspace, content, self -> Map.of("fs.permissions.umask-mode", umask));
    }

    /** The standby of a pair of NameNodes. */
    public static HdfsServer standby(Workspace workspace) {
        Path edits = workspace.newFolder("edits");
        return new HdfsServer(
                workspace,
                edits,
                self -> Map.of(
                        "dfs.nameservices",
                        "lake",
                        "dfs.ha.namenodes.lake",
                        "one,two",
                        "dfs.ha.namenode.id",
                        "one",
                        "dfs.namenode.shared.edits.dir",
                        "file://" + edits,
                        "dfs.namenode.rpc-address.lake.one",
                        self.rpc,
                        "dfs.namenode.http-address.lake.one",
                        self.web,
                        "dfs.namenode.rpc-address.lake.two",
                        freeAddress(),
                        "dfs.namenode.http-address.lake.two",
                        freeAddress()));
    }

    /** Like {@link #holding}, but it serves only those with a ticket of that KDC. */
    public static HdfsServer secured(Workspace workspace, Path content, Kdc kdc) {
        String principal = "HTTP/" + Ports.LOOPBACK + "@" + Kdc.REALM;
        String keytab = kdc.createPrincipal(principal).toString();
        Map<String, String> settings = new TreeMap<>(Map.of(
                "java.security.krb5.conf",
                kdc.krb5Conf().toString(),
                "hadoop.security.authentication",
                "kerberos",
                "hadoop.http.authentication.type",
                "kerberos",
                "hadoop.http.authentication.kerberos.keytab",
                keytab,
                "hadoop.http.authentication.signature.secret.file",
                keytab,
                "dfs.web.authentication.kerberos.keytab",
                keytab,
                "dfs.namenode.keytab.file",
                keytab,
                "dfs.datanode.keytab.file",
                keytab,
                "dfs.block.access.token.enable",
                "true",
                "ignore.secure.ports.for.testing",
                "true"));
        Stream.of("hadoop.http.authentication", "dfs.web.authentication", "dfs.namenode", "dfs.datanode")
                .forEach(prefix -> settings.put(prefix + ".kerberos.principal", principal));
        return new HdfsServer(workspace, content, self -> settings);
    }

    /** The location of {@code /lake}. */
    public String lake() {
        return "hdfs://" + rpc + "/lake";
    }

    public String webAddress() {
        return "http://" + web;
    }

    @Override
    public void close() {
        server.close();
    }

    private static String freeAddress() {
        return Ports.LOOPBACK + ":" + Ports.free();
    }
}
