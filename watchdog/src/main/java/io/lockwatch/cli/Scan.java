package io.lockwatch.cli;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.LockFilter;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.board.Slice;
import io.lockwatch.core.board.Surroundings;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Transaction;
import io.lockwatch.kubernetes.Cluster;
import io.lockwatch.mysql.MySqlMetastore;
import io.lockwatch.service.SystemTicker;
import io.lockwatch.thrift.ThriftProbe;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** One look at every metastore, judged by the same board that the service uses. */
record Scan(List<Result> sources, List<Failure> failures) {
    /** {@code now} is the database's time. */
    record Result(String source, Instant now, List<Lock> locks, List<Transaction> transactions, List<String> problems) {
        Stream<Judged> all() {
            return Stream.concat(locks.stream(), transactions.stream());
        }
    }

    record Failure(String message, int exitStatus) {}

    static Scan of(Settings settings) {
        CompletableFuture<Pods> pods = CompletableFuture.supplyAsync(() -> listPods(settings));
        Scan scan = new Scan(new ArrayList<>(), new ArrayList<>());
        for (MetastoreSettings metastore : settings.metastores()) {
            try (MySqlMetastore database = new MySqlMetastore(metastore.database(), SystemTicker.INSTANCE)) {
                Snapshot snapshot = database.readAll();
                scan.sources().add(judge(settings.rulesFor(metastore), snapshot, await(pods), isThriftDown(metastore)));
            } catch (MetastoreException e) {
                String source = settings.metastores().size() > 1 ? metastore.name() + ": " : "";
                scan.failures().add(new Failure(source + e.getMessage(), ExitStatus.of(e)));
            }
        }
        await(pods).blindness().ifPresent(reason -> scan.failures().add(new Failure(reason, ExitStatus.UNREACHABLE)));
        return scan;
    }

    /** A failure outranks a finding, since the picture is incomplete. */
    int exitStatus() {
        boolean found = sources.stream()
                .flatMap(Result::all)
                .anyMatch(entry -> entry.verdict().isZombie());
        return failures.stream()
                .mapToInt(Failure::exitStatus)
                .min()
                .orElse(found ? ExitStatus.FINDING : ExitStatus.FINE);
    }

    private static Result judge(Rules rules, Snapshot snapshot, Pods pods, boolean thriftDown) {
        Board board = new Board(
                rules,
                Judge.SettleFrom.EXIT,
                new Surroundings(pods, () -> Role.LEADER, () -> thriftDown),
                SystemTicker.INSTANCE);
        board.replaceAll(snapshot);

        List<String> problems = new ArrayList<>(board.surroundings().problems());
        pods.blindness().ifPresent(problems::remove);
        return new Result(
                rules.source(),
                Instant.ofEpochMilli(board.now()),
                Slice.EVERYTHING.stream()
                        .flatMap(slice -> board.locks(slice, LockFilter.ALL).stream())
                        .toList(),
                Slice.EVERYTHING.stream()
                        .flatMap(slice -> board.transactions(slice).stream())
                        .toList(),
                problems);
    }

    private static boolean isThriftDown(MetastoreSettings metastore) {
        ThriftProbe probe = new ThriftProbe(metastore.thrift());
        probe.round();
        return probe.isDown();
    }

    private static Pods listPods(Settings settings) {
        if (settings.kubernetes().isEmpty()) {
            return Pods.NOT_WATCHED;
        }
        PodIndex index = new PodIndex(SystemTicker.INSTANCE);
        try (Cluster cluster = new Cluster(settings.kubernetes().get())) {
            cluster.listInto(index);
        }
        return index;
    }

    private static Pods await(CompletableFuture<Pods> pods) {
        try {
            return pods.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ConfigException cause ? cause : e;
        }
    }
}
