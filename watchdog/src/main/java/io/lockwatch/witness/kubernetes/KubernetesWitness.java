package io.lockwatch.witness.kubernetes;

import io.lockwatch.config.Settings;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.support.SystemTicker;
import io.lockwatch.support.Worker;
import io.lockwatch.witness.kubernetes.proof.PodIndex;
import io.lockwatch.witness.spi.WitnessProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts the witness that learns of a writer's death from its pod's status. */
public final class KubernetesWitness implements WitnessProvider {
    private static final Witness ABSENT = Witness.absent("no pods are watched");

    @Override
    public Watch watch(Service service) throws IOException {
        Optional<Settings.Kubernetes> kubernetes = service.settings().kubernetes();
        if (kubernetes.isEmpty()) {
            return new Watch(ABSENT, List.of(), () -> {});
        }
        Cluster cluster = new Cluster(kubernetes.get());
        NamespaceOwners owners = new NamespaceOwners(cluster, SystemTicker.INSTANCE);
        owners.warmUp();
        PodIndex index = new PodIndex(SystemTicker.INSTANCE, owners::of);
        PodMemory memory = new PodMemory(
                service.settings().stateDir(),
                index,
                kubernetes.get().namespaces(),
                service.redis().map(SharedPods::new),
                service.hostsWithLocks());
        List<Worker> workers = new ArrayList<>(new PodWatch(cluster, index, SystemTicker.INSTANCE).workers());
        workers.add(new Worker("pod-memory", memory, List.of()));
        return new Watch(index, workers, cluster::close);
    }

    @Override
    public Witness lookOnce(Settings settings, Path stateDir) {
        return settings.kubernetes()
                .map(kubernetes -> list(kubernetes, stateDir))
                .orElse(ABSENT);
    }

    private static Witness list(Settings.Kubernetes kubernetes, Path stateDir) {
        Cluster cluster = new Cluster(kubernetes);
        PodIndex index = new PodIndex(SystemTicker.INSTANCE, namespace -> ownerIfPermitted(cluster, namespace));
        cluster.listInto(index);
        try {
            // The service may have seen the exit of a pod that is gone by now, or a reason to doubt an exit that is
            // shown.
            PodMemory.restore(stateDir, index, kubernetes.namespaces());
        } catch (IOException e) {
            index.markBlind("What the service has seen of pods cannot be read: " + e.getMessage() + ".");
        }
        return index;
    }

    private static Optional<String> ownerIfPermitted(Cluster cluster, String namespace) {
        try {
            return cluster.ownerOf(namespace);
        } catch (RuntimeException notPermitted) {
            return Optional.empty();
        }
    }
}
