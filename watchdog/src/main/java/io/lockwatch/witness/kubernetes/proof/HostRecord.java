package io.lockwatch.witness.kubernetes.proof;

import java.util.List;

/**
 * What was seen behind one host name, for the next process and the other replicas.
 *
 * @param strays the heartbeats that came while no watched pod of that name ran
 */
public record HostRecord(String host, List<Run> runs, List<Long> strays) {
    public HostRecord withTicksMovedBy(long millis) {
        return new HostRecord(
                host, runs.stream().map(run -> run.withTicksMovedBy(millis)).toList(), strays);
    }
}
