package io.lockwatch.service;

import io.lockwatch.alerts.Route;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.delivery.Courier;
import io.lockwatch.delivery.EventPublisher;
import io.lockwatch.delivery.Follower;
import io.lockwatch.events.Event;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.journal.JournalReader;
import io.lockwatch.journal.LoggedJournal;
import io.lockwatch.kubernetes.Cluster;
import io.lockwatch.kubernetes.NamespaceOwners;
import io.lockwatch.kubernetes.PodWatch;
import io.lockwatch.messaging.ChangeChannel;
import io.lockwatch.redis.RedisConnection;
import io.lockwatch.redis.SharedPause;
import io.lockwatch.threads.Worker;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The whole service but for its HTTP server and its change channel. */
public final class Watchdog {
    private final Settings settings;
    private final FileChannel ownership;
    private final FileJournal files;
    private final LoggedJournal journal;
    private final Optional<RedisConnection> redis;
    private final Pause pause;
    private final List<Source> sources = new ArrayList<>();
    private final List<Follower> followers = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private volatile Consumer<ChangeBatch> channel = batch -> {};

    /** Opens the state directory and checks the settings that need no network. Nothing runs yet. */
    Watchdog(Settings settings) throws IOException {
        this.settings = settings;
        redis = settings.redis().map(RedisConnection::new);
        Optional<Cluster> cluster = settings.kubernetes().map(Cluster::new);
        files = new FileJournal(settings.stateDir(), settings.journalRetention(), InstantSource.system());
        ownership = claim(settings.stateDir());
        journal = new LoggedJournal(files);
        pause = new Pause(settings.stateDir(), redis.map(SharedPause::new), journal);

        PodIndex index = new PodIndex(SystemTicker.INSTANCE);
        Optional<NamespaceOwners> owners = cluster.map(open -> new NamespaceOwners(open, SystemTicker.INSTANCE));
        owners.ifPresent(NamespaceOwners::warmUp);
        cluster.ifPresent(open -> workers.add(new Worker("pods", new PodWatch(open, index), List.of())));
        workers.add(new Worker("pause", pause, List.of()));
        Source.Shared shared = new Source.Shared(
                settings,
                cluster.isPresent() ? index : Pods.NOT_WATCHED,
                namespace -> owners.flatMap(known -> known.of(namespace)),
                pause,
                List.copyOf(workers),
                redis,
                journal,
                batch -> channel.accept(batch));
        for (MetastoreSettings metastore : settings.metastores()) {
            sources.add(new Source(metastore, shared));
        }
        sources.sort(Comparator.comparing(Source::name));
        for (Source source : sources) {
            index.onChange(source.watcher().inbox()::podsChanged);
            workers.addAll(source.workers());
        }
        addFollowers();
        files.reader().recall(this::recall);
        workers.add(new Worker("journal", this::tendJournal, List.of()));
    }

    public Settings settings() {
        return settings;
    }

    /** In the order of their names. */
    public List<Source> sources() {
        return sources;
    }

    public List<Follower> followers() {
        return followers;
    }

    public Pause pause() {
        return pause;
    }

    public JournalReader events() {
        return files.reader();
    }

    public LoggedJournal journal() {
        return journal;
    }

    public boolean isReady() {
        return sources.stream().allMatch(source -> source.watcher().isReady());
    }

    public boolean isLive() {
        return ownership.isOpen() && workers.stream().noneMatch(Worker::hasCrashed);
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

    /** Two services on one directory would each deliver the other's events. */
    private static FileChannel claim(Path stateDir) throws IOException {
        FileChannel file =
                FileChannel.open(stateDir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (file.tryLock() == null) {
            file.close();
            throw new IOException("another lockwatch is using it");
        }
        return file;
    }

    private void addFollowers() throws IOException {
        List<Route> routes = settings.alerts().map(Settings.Alerts::routes).orElse(List.of());
        if (!routes.isEmpty()
                && routes.stream().noneMatch(route -> route.match().isEmpty())) {
            LoggerFactory.getLogger(Watchdog.class)
                    .warn(
                            "Every route has a match, so some pages may reach nobody. End alerts.routes with one that has none.");
        }
        for (String name :
                settings.alerts().map(alerts -> alerts.receivers().keySet()).orElse(Set.of())) {
            Courier courier = new Courier(name, settings, events(), journal::problem);
            courier.openEvents().forEach(this::recall);
            followers.add(courier);
        }
        if (settings.kafka().isPresent()) {
            followers.add(new EventPublisher(settings.kafka().get(), settings.stateDir(), events()));
        }
        followers.forEach(follower ->
                workers.add(new Worker("deliver-" + follower.status().name(), follower, List.of())));
    }

    private void recall(Event event) {
        sources.forEach(source -> source.watcher().recall(event));
    }

    private Duration tendJournal() {
        try {
            files.expire();
            if (journal.recover()) {
                sources.forEach(source -> source.board().surroundings().journalWritten());
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Watchdog.class).warn("The journal cannot be tended: {}", e.getMessage());
        }
        return Duration.ofMinutes(1);
    }
}
