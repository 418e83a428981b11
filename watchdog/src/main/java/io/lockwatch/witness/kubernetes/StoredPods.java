package io.lockwatch.witness.kubernetes;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.witness.kubernetes.proof.HostRecord;
import io.lockwatch.witness.kubernetes.proof.PodIndex;
import io.lockwatch.witness.kubernetes.proof.Run;
import java.io.IOException;
import java.util.List;

/** The stored form of what was seen of pods. Its ticks are epoch milliseconds, since no other process shares ours. */
public record StoredPods(int format, List<HostRecord> hosts) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper()
            .addMixIn(Run.class, RunKinds.class)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Run.Ongoing.class, name = "running"),
        @JsonSubTypes.Type(value = Run.Exited.class, name = "exited"),
        @JsonSubTypes.Type(value = Run.Evicted.class, name = "evicted"),
        @JsonSubTypes.Type(value = Run.Unproven.class, name = "unproven")
    })
    @JsonAutoDetect(isGetterVisibility = JsonAutoDetect.Visibility.NONE)
    private interface RunKinds {}

    /** {@code epochOffset} turns a tick into epoch milliseconds. */
    public static String write(List<HostRecord> hosts, long epochOffset) throws IOException {
        return JSON.writeValueAsString(new StoredPods(
                FORMAT,
                hosts.stream().map(host -> host.withTicksMovedBy(epochOffset)).toList()));
    }

    /** Leaves out the pods of namespaces that are no longer watched, which would all seem to have vanished. */
    public static void read(String document, PodIndex index, List<String> namespaces, long epochOffset)
            throws IOException {
        StoredPods stored = JSON.readValue(document, StoredPods.class);
        if (stored == null || stored.format() != FORMAT) {
            throw new IOException("it does not have format " + FORMAT);
        }
        for (HostRecord host : stored.hosts()) {
            List<Run> watched = host.runs().stream()
                    .filter(run -> namespaces.isEmpty()
                            || namespaces.contains(run.container().pod().namespace()))
                    .toList();
            index.restore(new HostRecord(host.host(), watched, host.strays()).withTicksMovedBy(-epochOffset));
        }
    }
}
