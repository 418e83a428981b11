package io.lockwatch.core;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.core.witness.Heartbeat;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.core.witness.Workload;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Signature;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** A witness that says what a test has told it. The Kubernetes witness has tests of its own in the watchdog module. */
public final class TestWitness implements Witness {
    public record Process(String host) implements Workload {
        @Override
        public String name() {
            return "process " + host;
        }

        @Override
        public Holder identify(Holder holder) {
            return holder;
        }

        @Override
        public Optional<String> owner() {
            return Optional.empty();
        }

        @Override
        public String howToEnd() {
            return "Kill it.";
        }
    }

    /** One life of the process on a host, on the database's clock. It has not ended while both ends are NEVER. */
    private record Life(long startedAt, long endedAt, long seenAt) {}

    public BooleanSupplier refresher = () -> true;
    public LongSupplier ageOfAnswer = () -> 0;
    public Duration waitedFor = Duration.ZERO;
    public boolean mayMissNamesakes;
    public boolean byRuleOfThumb;
    public final List<Heartbeat> heard = new ArrayList<>();

    private final World world;
    private final Map<String, List<Life>> lives = new HashMap<>();
    private final Map<String, Long> suspectedSince = new HashMap<>();
    private Consumer<Set<String>> listener = hosts -> {};
    private Optional<String> blindness = Optional.empty();

    public TestWitness(World world) {
        this.world = world;
    }

    public void seeRunning(String host, long startedAt) {
        see(host, new Life(startedAt, Ticker.NEVER, Ticker.NEVER));
    }

    public void seeExit(String host, long startedAt, long endedAt) {
        see(host, new Life(startedAt, endedAt, world.now()));
    }

    public void suspect(String host) {
        suspectedSince.put(host, world.now());
        listener.accept(Set.of(host));
    }

    public void clear(String host) {
        suspectedSince.remove(host);
        listener.accept(Set.of(host));
    }

    public void goBlind() {
        blindness = Optional.of("The platform is down.");
    }

    public void seeAgain() {
        blindness = Optional.empty();
    }

    @Override
    public Evidence evidence(Heartbeat heartbeat, DatabaseClock clock) {
        Workload process = new Process(heartbeat.host());
        Long since = suspectedSince.get(heartbeat.host());
        if (since != null && heartbeat.at() <= since) {
            return new Evidence.Suspicion(process, "node-lost", "its node is lost", since);
        }
        return lives.getOrDefault(heartbeat.host(), List.of()).stream()
                .filter(life -> life.startedAt() <= heartbeat.latestAt() && heartbeat.at() <= life.endedAt())
                .max(Comparator.comparingLong(Life::endedAt))
                .<Evidence>map(life -> life.endedAt() == Ticker.NEVER
                        ? new Evidence.Alive(process)
                        : new Evidence.Proof(
                                process,
                                "killed",
                                "was killed",
                                life.endedAt(),
                                life.seenAt(),
                                life.endedAt(),
                                byRuleOfThumb))
                .orElse(new Evidence.None(null, "no process is known"));
    }

    @Override
    public void hear(Heartbeat heartbeat, DatabaseClock clock) {
        heard.add(heartbeat);
    }

    @Override
    public void onChange(Consumer<Set<String>> newListener) {
        listener = newListener;
    }

    @Override
    public Optional<String> blindness() {
        return blindness;
    }

    @Override
    public long refresh(Duration patience) {
        waitedFor = waitedFor.plus(patience);
        return refresher.getAsBoolean() ? ageOfAnswer.getAsLong() : Ticker.NEVER;
    }

    private void see(String host, Life life) {
        lives.computeIfAbsent(host, unused -> new ArrayList<>()).add(life);
        listener.accept(Set.of(host));
    }

    @Override
    public boolean mayMissNamesake(String host, Optional<Signature> signature) {
        return mayMissNamesakes;
    }
}
