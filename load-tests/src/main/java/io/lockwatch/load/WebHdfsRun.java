package io.lockwatch.load;

import io.lockwatch.lab.Finished;
import io.lockwatch.lab.HdfsServer;
import io.lockwatch.lab.Kdc;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** {@code lockwatch audit} on the kinds of HDFS that take too long to start for the tests. */
record WebHdfsRun(Workspace workspace, Report report) {
    private static final String METADATA = """
            {"format-version": 2, "schemas": [], "snapshots": [{"snapshot-id": %d, "timestamp-ms": 0}]}""";

    void run() {
        Path files = workspace.newFolder("table");
        workspace.write(files.resolve("old.json"), METADATA.formatted(1));
        workspace.write(files.resolve("new.json"), METADATA.formatted(2));
        try (HdfsServer standby = HdfsServer.standby(workspace);
                HdfsServer active = HdfsServer.holding(workspace, files, "022")) {
            expect("a standby alone", audit(Map.of(), standby.webAddress()), 3, "is a standby");
            String both = standby.webAddress() + "," + active.webAddress();
            expect("a standby, then the active one", audit(Map.of(), both), 1, "snapshot 1:");
        }
        try (Kdc kdc = new Kdc(workspace);
                HdfsServer hdfs = HdfsServer.secured(workspace, files, kdc)) {
            Path tickets = kdc.kinit("ann", kdc.createPrincipal("ann"));
            Function<Path, Finished> withCache = cache -> audit(
                    Map.of("KRB5_CONFIG", kdc.krb5Conf().toString(), "KRB5CCNAME", "FILE:" + cache), hdfs.webAddress());
            expect("Kerberos with a ticket", withCache.apply(tickets), 1, "snapshot 1:");
            expect("Kerberos without a ticket", withCache.apply(tickets.resolveSibling("none")), 2, "run kinit");
        }
    }

    private Finished audit(Map<String, String> environment, String nameNodes) {
        return Finished.run(
                workspace,
                environment,
                "audit",
                "--webhdfs=" + nameNodes,
                "hdfs://nameservice/lake/old.json",
                "hdfs://nameservice/lake/new.json");
    }

    private void expect(String name, Finished audit, int status, String text) {
        report.add(name, Map.of("status", audit.status()));
        report.check(
                audit.status() == status && (audit.out() + audit.err()).contains(text),
                name + " gives '" + text + "', not: " + audit);
    }
}
