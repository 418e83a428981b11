package io.lockwatch.lab.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.IcebergWriter;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.node.PodWriter;
import io.lockwatch.lab.process.PrivateNamespaces;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A real Iceberg writer that takes a lock as a Flink TaskManager's pod. */
sealed interface Holder {
    String CONTAINER = "flink-main-container";

    /** On the real node, if there is one. */
    static Holder start(Lab lab, PodName name, Duration heartbeat) {
        if (PrivateNamespaces.isInside()) {
            return new OnNode(new PodWriter(lab, name, CONTAINER, heartbeat).start(Holder::labelAsFlink));
        }
        Instant startedAt = Instant.now();
        LabPod pod = lab.kubernetes()
                .createPod(name, List.of(CONTAINER), Holder::labelAsFlink)
                .report(ContainerReport.running(CONTAINER, startedAt));
        return new ReportedByHand(
                new IcebergWriter(lab.workspace(), lab.metastore(), name.name(), heartbeat), pod, startedAt);
    }

    private static void labelAsFlink(ObjectNode manifest) {
        manifest.withObject("/metadata/labels")
                .put("type", "flink-native-kubernetes")
                .put("app", "orders");
    }

    void holdLock(String table, String label);

    void kill();

    void freeze();

    void resumeAndCommit();

    /** The kubelet reports what happens to it. */
    record OnNode(PodWriter writer) implements Holder {
        @Override
        public void holdLock(String table, String label) {
            writer.beginAppendAndHoldLock(table, label);
        }

        @Override
        public void kill() {
            writer.kill();
        }

        @Override
        public void freeze() {
            writer.freeze();
        }

        @Override
        public void resumeAndCommit() {
            writer.thaw();
            writer.finishAppend();
        }
    }

    /** A plain process. The lab writes the status of its pod, as a kubelet would. */
    record ReportedByHand(IcebergWriter writer, LabPod pod, Instant startedAt) implements Holder {
        @Override
        public void holdLock(String table, String label) {
            writer.beginAppendAndHoldLock(table, label);
        }

        @Override
        public void kill() {
            writer.kill();
            pod.report(ContainerReport.oomKilled(CONTAINER, startedAt, Instant.now()));
        }

        @Override
        public void freeze() {
            writer.freeze();
        }

        @Override
        public void resumeAndCommit() {
            writer.thaw();
            writer.finishAppend();
        }
    }
}
