package io.lockwatch.service;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Settings;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.journal.LoggedJournal;
import io.lockwatch.kubernetes.Cluster;
import io.lockwatch.kubernetes.PodWatch;
import io.lockwatch.messaging.ChangeChannel;
import io.lockwatch.redis.RedisConnection;
import io.lockwatch.threads.Worker;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The whole service but for its HTTP server and its change channel. */
public final class Watchdog {
    private final Settings settings;
    private final FileJournal journal;
    private final Optional<RedisConnection> redis;
    private final List<Source> sources;
    private final List<Worker> workers = new ArrayList<>();
    private volatile Consumer<ChangeBatch> channel = batch -> {};

    /** Opens the journal and checks the settings that need no network. Nothing runs yet. */
    Watchdog(Settings settings) {
        this.settings = settings;
        redis = settings.redis().map(RedisConnection::new);
        PodIndex index = new PodIndex(SystemTicker.INSTANCE);
        settings.kubernetes()
                .ifPresent(kubernetes ->
                        workers.add(new Worker("pods", new PodWatch(new Cluster(kubernetes), index), List.of())));
        try {
            journal = new FileJournal(settings.stateDir(), Clock.systemUTC());
            Source.Shared shared = new Source.Shared(
                    settings,
                    settings.kubernetes().isPresent() ? index : Pods.NOT_WATCHED,
                    List.copyOf(workers),
                    redis,
                    new LoggedJournal(journal),
                    batch -> channel.accept(batch));
            sources = settings.metastores().stream()
                    .map(metastore -> new Source(metastore, shared))
                    .sorted(Comparator.comparing(Source::name))
                    .toList();
            journal.recall(event -> sources.forEach(source -> source.watcher().recall(event)));
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
            throw new ConfigException("The journal in " + settings.stateDir() + " cannot be opened: " + cause
                    + ". Set state-dir to a writable directory of this replica's own.");
        }
        for (Source source : sources) {
            index.onChange(source.watcher().inbox()::podsChanged);
            workers.addAll(source.workers());
        }
    }

    public Settings settings() {
        return settings;
    }

    /** In the order of their names. */
    public List<Source> sources() {
        return sources;
    }

    public FileJournal journal() {
        return journal;
    }

    public boolean isReady() {
        return sources.stream().allMatch(source -> source.watcher().isReady());
    }

    public boolean isLive() {
        return workers.stream().noneMatch(Worker::hasCrashed);
    }

    void start(ChangeChannel changes) {
        changes.open(batch -> sources.stream()
                .filter(source -> source.name().equals(batch.source()))
                .forEach(source -> source.watcher().inbox().offer(batch)));
        channel = changes::send;
        workers.forEach(Worker::start);
    }

    void stop() {
        Worker.stopAll(workers);
        redis.ifPresent(RedisConnection::close);
    }
}
