package io.lockwatch.app;

import io.lockwatch.alerts.Route;
import io.lockwatch.config.Settings;
import io.lockwatch.config.SourceSettings;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.Pods;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.core.watch.PeerIncidents;
import io.lockwatch.events.Event;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.journal.History;
import io.lockwatch.journal.LoggedJournal;
import io.lockwatch.journal.consumers.AlertDispatcher;
import io.lockwatch.journal.consumers.JournalConsumer;
import io.lockwatch.journal.consumers.LostCommits;
import io.lockwatch.replicas.HeldLeases;
import io.lockwatch.replicas.Pause;
import io.lockwatch.replicas.SharedPause;
import io.lockwatch.replicas.kafka.ChangeChannel;
import io.lockwatch.replicas.kafka.EventPublisher;
import io.lockwatch.replicas.kafka.HistoryCopier;
import io.lockwatch.support.SystemTicker;
import io.lockwatch.support.Worker;
import io.lockwatch.support.redis.RedisConnection;
import io.lockwatch.witness.kubernetes.Cluster;
import io.lockwatch.witness.kubernetes.NamespaceOwners;
import io.lockwatch.witness.kubernetes.PodMemory;
import io.lockwatch.witness.kubernetes.PodWatch;
import io.lockwatch.witness.kubernetes.SharedPods;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The whole service but for its HTTP server and its change channel. */
public final class Watchdog {
    /** How far back a start looks for other replicas' open incidents. */
    private static final int EVENTS_INHERITED = 20_000;

    private static final Duration LAST_DELIVERIES = Duration.ofSeconds(5);

    private final Settings settings;
    private final FileChannel ownership;
    private final FileJournal files;
    private final LoggedJournal journal;
    private final History history;
    private final LostCommits lostCommits;
    private final Optional<RedisConnection> redis;
    private final Optional<Cluster> cluster;
    private final Pause pause;
    private final List<WatchedSource> sources = new ArrayList<>();
    private final List<JournalConsumer> followers = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private final List<Worker> deliverers = new ArrayList<>();
    private volatile Consumer<ChangeBatch> channel = batch -> {};

    /** Opens the state directory and checks the settings that need no network. Nothing runs yet. */
    Watchdog(Settings settings) throws IOException {
        this.settings = settings;
        redis = settings.redis().map(RedisConnection::new);
        cluster = settings.kubernetes().map(Cluster::new);
        files = new FileJournal(settings.stateDir(), settings.journalRetention(), InstantSource.system());
        ownership = claim(settings.stateDir());
        journal = new LoggedJournal(files);
        history = new History(files.reader(), settings.stateDir(), settings.journalRetention());
        lostCommits = new LostCommits(settings.stateDir(), files.reader());
        pause = new Pause(settings.stateDir(), redis.map(SharedPause::new), journal);

        PodIndex index = new PodIndex(SystemTicker.INSTANCE);
        Optional<NamespaceOwners> owners = cluster.map(open -> new NamespaceOwners(open, SystemTicker.INSTANCE));
        owners.ifPresent(NamespaceOwners::warmUp);
        if (cluster.isPresent()) {
            watchPods(cluster.get(), index);
        }
        workers.add(new Worker("pause", pause, List.of()));
        WatchedSource.Shared shared = new WatchedSource.Shared(
                settings,
                cluster.isPresent() ? index : Pods.NOT_WATCHED,
                namespace -> owners.flatMap(known -> known.of(namespace)),
                pause,
                List.copyOf(workers),
                redis,
                new HeldLeases(),
                journal,
                batch -> channel.accept(batch));
        for (SourceSettings source : settings.sources()) {
            sources.add(new WatchedSource(source, shared));
        }
        sources.sort(Comparator.comparing(WatchedSource::name));
        for (WatchedSource source : sources) {
            index.onChange(source.watcher().inbox()::podsChanged);
            workers.addAll(source.workers());
        }
        addFollowers();
        files.reader().recall(this::recall);
        workers.add(new Worker("lost-commits", lostCommits, List.of()));
        workers.add(new Worker("journal", this::tendJournal, List.of()));
    }

    public Settings settings() {
        return settings;
    }

    /** In the order of their names. */
    public List<WatchedSource> sources() {
        return sources;
    }

    public List<JournalConsumer> followers() {
        return followers;
    }

    public Pause pause() {
        return pause;
    }

    public History history() {
        return history;
    }

    public LostCommits lostCommits() {
        return lostCommits;
    }

    public LoggedJournal journal() {
        return journal;
    }

    public boolean isReady() {
        return sources.stream().allMatch(source -> source.watcher().isReady());
    }

    public boolean isLive() {
        return ownership.isOpen()
                && Stream.concat(workers.stream(), deliverers.stream()).noneMatch(Worker::hasCrashed);
    }

    void start(ChangeChannel changes) {
        changes.open(batch -> sources.stream()
                .filter(source -> source.name().equals(batch.source()))
                .forEach(source -> source.watcher().inbox().offer(batch)));
        channel = changes::send;
        workers.forEach(Worker::start);
        deliverers.forEach(Worker::start);
    }

    /** The leases go first. This disk may never come back, so what is in the journal gets a moment to leave. */
    void stop() {
        Worker.stopAll(workers);
        awaitDeliveries();
        Worker.stopAll(deliverers);
        redis.ifPresent(RedisConnection::close);
        cluster.ifPresent(Cluster::close);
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

    private void watchPods(Cluster open, PodIndex index) throws IOException {
        PodMemory memory = new PodMemory(
                settings.stateDir(),
                index,
                settings.kubernetes().orElseThrow().namespaces(),
                redis.map(SharedPods::new),
                () -> sources.stream().map(WatchedSource::hostsWithLocks).reduce(host -> false, Predicate::or));
        workers.addAll(new PodWatch(open, index, SystemTicker.INSTANCE).workers());
        workers.add(new Worker("pod-memory", memory, List.of()));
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
            AlertDispatcher courier =
                    new AlertDispatcher(name, settings, files.reader(), journal::problem, lostCommits);
            courier.openEvents().forEach(this::recall);
            followers.add(courier);
        }
        if (settings.kafka().isPresent()) {
            followers.add(new EventPublisher(settings, files.reader()));
        }
        if (settings.kafka().isPresent() && redis.isPresent()) {
            inherit(history.last(EVENTS_INHERITED), false);
            followers.add(new HistoryCopier(settings.kafka().get(), settings.stateDir(), history, this::inherit));
        }
        followers.forEach(follower ->
                deliverers.add(new Worker("deliver-" + follower.status().name(), follower, List.of())));
    }

    private void awaitDeliveries() {
        long deadline = System.nanoTime() + LAST_DELIVERIES.toNanos();
        String last = journal.lastWritten();
        while (System.nanoTime() < deadline
                && followers.stream()
                        .anyMatch(follower ->
                                follower.owes(last) && follower.status().healthy())) {
            LockSupport.parkNanos(JournalConsumer.IDLE_PAUSE.toNanos());
        }
    }

    private void inherit(List<Event> events, boolean current) {
        lostCommits.hear(events);
        for (WatchedSource source : sources) {
            PeerIncidents inheritance = source.watcher().inheritance();
            if (!events.isEmpty()) {
                inheritance.setCurrent(false);
            }
            events.stream()
                    .filter(event -> event.data().source().equals(source.name()))
                    .forEach(inheritance::hear);
            inheritance.setCurrent(current);
        }
    }

    private void recall(Event event) {
        sources.forEach(source -> source.watcher().recall(event));
    }

    private Duration tendJournal() {
        try {
            files.expire();
            history.expire(Instant.now());
            if (journal.recover() || journal.problem().isEmpty()) {
                sources.forEach(source -> source.board().surroundings().journalWritten());
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Watchdog.class).warn("The journal cannot be tended: {}", e.getMessage());
        }
        return Duration.ofMinutes(1);
    }
}
