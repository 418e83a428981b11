package io.lockwatch.app;

import io.lockwatch.alerts.ShellCommands;
import io.lockwatch.config.Settings;
import io.lockwatch.config.SettingsDiff;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.journal.consumers.Checkpoint;
import io.lockwatch.journal.consumers.JournalConsumer;
import io.lockwatch.journal.report.WatchedTime;
import io.lockwatch.plugin.ConfiguredSource;
import io.lockwatch.plugin.ConfiguredWitness;
import io.lockwatch.plugin.redis.RedisConnection;
import io.lockwatch.plugin.support.RepeatingTask;
import io.lockwatch.plugin.support.Worker;
import io.lockwatch.replicas.HeldLeases;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The whole service but for its ports and its change channel. */
public final class Watchdog {
    private final Launch launch;
    private final State state;
    private final List<ConfiguredWitness.Watch> watches;
    private final Witness witness;
    private final List<WatchedSource> sources = new ArrayList<>();
    private final Deliveries deliveries;
    private final Reloader reloader;
    private final List<Worker> workers;
    private volatile Settings current;

    /**
     * Opens the state directory and checks the settings that need no network. Nothing runs yet.
     *
     * @param changes carries a batch to {@link #receive} on every replica
     */
    Watchdog(Launch launch, Consumer<ChangeBatch> changes) throws IOException {
        this.launch = launch;
        current = launch.settings();
        state = State.open(current);
        watches = current.witnesses().stream()
                .map(each -> each.watch(launch.settings().stateDir(), state.redis()))
                .toList();
        witness = Witnesses.combined(
                watches.stream().map(ConfiguredWitness.Watch::witness).toList());
        WatchedSource.Shared shared =
                new WatchedSource.Shared(this::current, state, witness, new HeldLeases(), changes);
        for (ConfiguredSource source : current.sources()) {
            sources.add(new WatchedSource(source, shared));
        }
        sources.sort(Comparator.comparing(WatchedSource::name));
        deliveries = new Deliveries(current, commands(), state, sources);
        reloader = new Reloader(launch, this::reload);
        workers = workers();
    }

    private List<Worker> workers() throws IOException {
        Settings settings = settings();
        List<Worker> all = new ArrayList<>(List.of(new Worker("pause", state.pause(), List.of())));
        for (ConfiguredWitness.Watch watch : watches) {
            all.addAll(watch.workers(
                    () -> sources.stream().map(WatchedSource::hostsWithLocks).reduce(host -> false, Predicate::or)));
        }
        List<Worker> beforeAnyVerdict = List.copyOf(all);
        Checkpoint checkpoint = new Checkpoint(
                settings.stateDir(),
                state.files().reader(),
                settings.watched().kinds().keySet());
        for (WatchedSource source : sources) {
            checkpoint.events().forEach(source::recall);
            all.addAll(source.workers(beforeAnyVerdict));
        }
        WatchedTime watched = new WatchedTime(
                settings.stateDir(),
                settings.journalRetention(),
                () -> sources.stream().anyMatch(WatchedSource::seesLocks),
                InstantSource.system());
        Map.<String, RepeatingTask>of(
                        "reload",
                        reloader,
                        "checkpoint",
                        checkpoint,
                        "lost-commits",
                        state.lostCommits(),
                        "journal",
                        this::tendJournal,
                        "watched-time",
                        watched,
                        "heap",
                        new HeapTrimmer())
                .forEach((name, task) -> all.add(new Worker(name, task, List.of())));
        return all;
    }

    /** As they were at the start. The ports, the sources and their connections stay so. */
    public Settings settings() {
        return launch.settings();
    }

    /** As they were last reloaded. */
    public Settings current() {
        return current;
    }

    public ShellCommands commands() {
        return current.commands(launch.sourceFlags());
    }

    public Reloader.Status reloadStatus() {
        return reloader.status();
    }

    /** In the order of their names. */
    public List<WatchedSource> sources() {
        return sources;
    }

    public State state() {
        return state;
    }

    public List<JournalConsumer> consumers() {
        return deliveries.consumers();
    }

    public Witness witness() {
        return witness;
    }

    /** Those that are paused by name, whether or not all are. */
    public List<String> pausedSources() {
        return sources.stream()
                .filter(source -> source.pause().pausedAt().isPresent())
                .map(WatchedSource::name)
                .toList();
    }

    public boolean isReady() {
        return sources.stream().allMatch(source -> source.watcher().isReady());
    }

    public boolean isLive() {
        return state.ownership().isOpen()
                && Stream.concat(workers.stream(), deliveries.workers().stream())
                        .noneMatch(Worker::hasCrashed);
    }

    void receive(ChangeBatch batch) {
        sources.stream()
                .filter(source -> source.name().equals(batch.source()))
                .forEach(source -> source.watcher().inbox().offer(batch));
    }

    void start() {
        deliveries.start();
        workers.forEach(Worker::start);
    }

    /** The leases are given up first. */
    void stop() {
        Worker.stopAll(workers);
        deliveries.stop();
        state.redis().ifPresent(RedisConnection::close);
        watches.forEach(ConfiguredWitness.Watch::close);
    }

    /** All that can fail comes first. None of it is needed for a mere switch to observe, which must not wait for a disk or a database. */
    private void reload(Settings edited, List<String> keys) throws IOException {
        Preflight.checkEdit(settings(), new SettingsDiff(current, edited));
        deliveries.follow(edited, edited.commands(launch.sourceFlags()));
        current = edited;
        sources.forEach(source -> source.follow(edited));
        ServiceLog.follow(edited);

        if (!keys.isEmpty()) {
            try {
                state.journal()
                        .append(
                                EventType.CONFIG_RELOADED,
                                EventData.about(EventData.ALL_SOURCES, "Changed: " + String.join(", ", keys) + "."));
            } catch (IOException e) {
                LoggerFactory.getLogger(Watchdog.class).debug("The reload is not journaled; the journal says why", e);
            }
        }
    }

    private Duration tendJournal() {
        try {
            state.files().expire();
            state.history().expire(Instant.now());
            if (state.journal().recover() || state.journal().problem().isEmpty()) {
                sources.forEach(source -> source.health().journalWritten());
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Watchdog.class).warn("The journal cannot be tended: {}", e.getMessage());
        }
        return Duration.ofMinutes(1);
    }
}
