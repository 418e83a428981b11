package io.lockwatch.load;

import static java.util.Objects.requireNonNull;

import io.lockwatch.events.PodName;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.node.Node;
import io.lockwatch.lab.node.PodWriter;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.TcpProxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One writer of the death matrix, with a table of its own. */
final class Casualty implements AutoCloseable {
    private static final String CONTAINER = "flink-main-container";

    /** How long the network loses every unlock. That outlasts the one retry of Hive's own client. */
    private static final Duration OUTAGE = Duration.ofMillis(2_500);

    private final Lab lab;
    private final Mishap mishap;
    private final String name;
    private final String table;
    private @Nullable PodWriter inPod;
    private @Nullable IcebergWriter plain;
    private @Nullable TcpProxy network;
    private @Nullable ProcessHandle process;
    private volatile Instant outageEnds = Instant.MIN;

    /** Starts the writer. A table that the jar writes to is on no list. */
    Casualty(Lab lab, Mishap mishap, int round) {
        this.lab = lab;
        this.mishap = mishap;
        name = mishap.name().toLowerCase(Locale.ROOT).replace('_', '-') + "-" + round;
        table = (mishap.usesJar() ? "unlisted" : Site.LISTED) + "." + name.replace('-', '_');
        if (mishap.isInPod()) {
            inPod = new PodWriter(lab, new PodName(Site.NAMESPACE, name), CONTAINER, PodWriter.USUAL_HEARTBEAT);
            inPod.spec().put("restartPolicy", mishap == Mishap.RESTARTED ? "Always" : "Never");
            if (mishap == Mishap.BESIDE_SIDECAR) {
                Node.addContainer(inPod.spec(), "istio-proxy", List.of());
            }
            inPod.start(manifest -> {}).awaitReady();
        } else {
            network = new TcpProxy(
                    Ports.LOOPBACK,
                    URI.create(lab.metastore().uri()),
                    chunk -> chunk.header().contains("unlock") && Instant.now().isBefore(outageEnds)
                            ? TcpProxy.Fate.CUT
                            : TcpProxy.Fate.PASS);
            IcebergWriter.Setup setup =
                    new IcebergWriter.Setup(lab.metastore(), name, PodWriter.USUAL_HEARTBEAT).through(network.uri());
            plain = new IcebergWriter(lab.workspace(), mishap.usesJar() ? setup.withJar() : setup);
        }
    }

    Mishap mishap() {
        return mishap;
    }

    String table() {
        return table;
    }

    /** Stops just before its swap, and returns the id of its lock. */
    long holdLock() {
        if (inPod != null) {
            process = inPod.process();
            inPod.beginAppendAndHoldLock(table, "own");
        } else {
            process = requireNonNull(plain).process();
            plain.beginAppendAndHoldLock(table, "own");
        }
        return Long.parseLong(lab.mysql()
                .column("SELECT HL_LOCK_EXT_ID FROM hive.HIVE_LOCKS WHERE HL_HOST = '" + name + "'")
                .get(0));
    }

    /** Returns once its process has ended, is frozen, or has begun to fail its unlock. A node is the caller's to stop. */
    void suffer() {
        if (mishap.leaks()) {
            outageEnds = Instant.now().plus(OUTAGE);
            requireNonNull(plain).goOn();
            return;
        }
        if (mishap.wakes()) {
            signal("STOP");
        }
        switch (mishap) {
            case DELETED -> requireNonNull(inPod).pod().delete();
            case EVICTED -> requireNonNull(inPod).pod().evict();
            case FORCE_DELETED, FORCE_DELETED_ALIVE ->
                requireNonNull(inPod).pod().forceDelete();
            default -> signal(mishap.wakes() ? "STOP" : "KILL");
        }
        if (!mishap.wakes() && mishap != Mishap.FORCE_DELETED) {
            Await.until(
                    "the writer has ended",
                    Duration.ofMillis(5),
                    () -> !requireNonNull(process).isAlive());
        }
    }

    /** Wakes it if it is frozen. Returns whether it has been told that its commit succeeded. */
    boolean finish() {
        if (mishap.leaks()) {
            return requireNonNull(plain).nextAnswer().equals("committed");
        }
        if (!mishap.wakes()) {
            return false;
        }
        signal("CONT");
        return (inPod != null ? inPod.goOn() : requireNonNull(plain).ask("go on")).equals("committed");
    }

    @Override
    public void close() {
        Optional.ofNullable(inPod).ifPresent(PodWriter::close);
        Optional.ofNullable(plain).ifPresent(IcebergWriter::close);
        Optional.ofNullable(network).ifPresent(TcpProxy::close);
    }

    /** By its id, since a force-deleted pod no longer leads to its process. */
    private void signal(String signal) {
        lab.workspace()
                .start(
                        "kill",
                        new ProcessBuilder(
                                "sh",
                                "-c",
                                "kill -s \"$0\" \"$1\"",
                                signal,
                                Long.toString(requireNonNull(process).pid())))
                .awaitSuccess();
    }
}
