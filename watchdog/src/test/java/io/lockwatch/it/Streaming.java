package io.lockwatch.it;

import io.lockwatch.config.ConfigFile;
import io.lockwatch.config.Configured;
import io.lockwatch.core.Replica;
import io.lockwatch.core.Row;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.Listings;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.verdict.SettleFrom;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.core.watch.Watcher;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.events.Event;
import io.lockwatch.lab.process.Await;
import io.lockwatch.plugin.support.RepeatingTask;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.plugin.support.Worker;
import io.lockwatch.source.hive.capture.Capture;
import io.lockwatch.source.hive.locks.HiveSource;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import io.lockwatch.source.hive.settings.ThriftSecurity;
import io.lockwatch.source.hive.thrift.ThriftProbe;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A real capture and a real watcher in the test's own JVM, where each batch and each full read can be seen. */
final class Streaming implements AutoCloseable {
    final List<ChangeBatch> batches = Collections.synchronizedList(new ArrayList<>());
    final AtomicInteger fullReads = new AtomicInteger();
    final Board board;
    final Watcher watcher;
    final Capture capture;
    volatile Runnable beforeEachBatch = () -> {};

    private final Source source;
    private final List<Worker> workers;

    Streaming(Tables tables) {
        Ticker ticker = SystemTicker.INSTANCE;
        MetastoreSettings settings =
                Configured.firstMetastore(ConfigFile.read(Path.of(Stack.file(tables.yaml())), Map.of()));
        source = new CountingReads(settings);
        SourceHealth health = new SourceHealth(
                Witness.absent("no pods are watched"),
                () -> Role.LEADER,
                new ThriftProbe(List.of(), ThriftSecurity.PLAIN, ticker),
                () -> false);
        board = new Board(Replica.rules(Mode.OBSERVE, Policy.DEFAULT), source, health, SettleFrom.SIGHTING, ticker);
        watcher = new Watcher(
                board,
                source,
                ReleasePool.serial(source),
                (type, data) -> Event.of("", Instant.now(), type, data),
                new Watcher.Pacing(Duration.ofSeconds(1), failures -> 1_000),
                ticker);
        capture = new Capture(settings, () -> Role.LEADER, this::receive, ticker);
        RepeatingTask watching = () -> {
            watcher.inbox().await(watcher.step());
            return Duration.ZERO;
        };
        workers = List.of(new Worker("capture", capture, List.of()), new Worker("watch", watching, List.of()));
        workers.forEach(Worker::start);
    }

    Streaming started() {
        Await.until("the stream flows", watcher::isStreaming);
        return this;
    }

    List<Change> changes() {
        return List.copyOf(batches).stream()
                .flatMap(batch -> batch.changes().stream())
                .toList();
    }

    /** Inserts a lock until one arrives by the stream, and not by a read. */
    void awaitStreamed(Tables tables, long id) {
        Await.until("lock " + id + " is streamed", () -> {
            tables.sql("DELETE FROM HIVE_LOCKS WHERE HL_LOCK_EXT_ID = " + id);
            tables.insert(Row.lock(id, System.currentTimeMillis()));
            return changes().stream()
                    .anyMatch(change ->
                            change instanceof Change.PutLock put && put.row().id() == id);
        });
    }

    List<Long> ids() {
        return board.readModel().read(Listings::allLocks).stream()
                .map(lock -> Long.valueOf(lock.id()))
                .sorted()
                .toList();
    }

    @Override
    public void close() {
        Worker.stopAll(workers);
        source.close();
    }

    private void receive(ChangeBatch batch) {
        beforeEachBatch.run();
        watcher.inbox().offer(batch);
        batches.add(batch);
    }

    private final class CountingReads extends HiveSource {
        CountingReads(MetastoreSettings settings) {
            super(settings, SystemTicker.INSTANCE);
        }

        @Override
        public Snapshot readAll() throws SourceException {
            fullReads.incrementAndGet();
            return super.readAll();
        }

        @Override
        public Optional<RangeReader> rangeReader() {
            return Optional.empty();
        }

        @Override
        public ReleaseMethod releaseMethod(Claim judged) {
            return new ReleaseMethod.Possible(
                    () -> {
                        throw new AssertionError("Observe mode must not delete");
                    },
                    true);
        }
    }
}
