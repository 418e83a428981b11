package io.lockwatch.cli;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Settings;
import io.lockwatch.config.SourceSettings;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.replicas.Pause;
import io.lockwatch.source.hive.thrift.ThriftProbe;
import io.lockwatch.support.SystemTicker;
import io.lockwatch.witness.kubernetes.Cluster;
import io.lockwatch.witness.kubernetes.PodMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What a one-shot command sees of everything but the databases. The pods are listed while those are being read. */
final class OneShotContext {
    private final Settings settings;
    private final Path stateDir;
    private final CompletableFuture<Sight> sight;

    private record Sight(Pods pods, Optional<Cluster> cluster) {}

    OneShotContext(Settings settings, Path stateDir) {
        this.stateDir = stateDir;
        this.settings = settings;
        sight = CompletableFuture.supplyAsync(this::look);
    }

    Pods pods() {
        return await().pods();
    }

    Optional<String> ownerOfNamespace(String namespace) {
        try {
            return await().cluster().flatMap(cluster -> cluster.ownerOf(namespace));
        } catch (RuntimeException notPermitted) {
            return Optional.empty();
        }
    }

    /** An empty board that judges as the service's would. */
    Board boardFor(SourceSettings source) {
        ThriftProbe thrift = new ThriftProbe(source.thrift(), SystemTicker.INSTANCE);
        thrift.round();
        boolean paused = Pause.isSetIn(stateDir);
        return new Board(
                settings.rulesFor(source),
                Judge.SettleFrom.EXIT,
                new SourceHealth(pods(), () -> Role.LEADER, thrift, () -> paused),
                SystemTicker.INSTANCE);
    }

    private Sight look() {
        Optional<Cluster> cluster = settings.kubernetes().map(Cluster::new);
        PodIndex index = new PodIndex(SystemTicker.INSTANCE);
        cluster.ifPresent(open -> {
            open.listInto(index);
            recallInto(index);
        });
        return new Sight(cluster.isPresent() ? index : Pods.NOT_WATCHED, cluster);
    }

    /** The service may have seen the exit of a pod that is gone by now, or a reason to doubt an exit that is shown. */
    private void recallInto(PodIndex index) {
        try {
            PodMemory.restore(
                    stateDir, index, settings.kubernetes().orElseThrow().namespaces());
        } catch (IOException e) {
            index.markBlind("What the service has seen of pods cannot be read: " + e.getMessage() + ".");
        }
    }

    private Sight await() {
        try {
            return sight.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ConfigException cause ? cause : e;
        }
    }
}
