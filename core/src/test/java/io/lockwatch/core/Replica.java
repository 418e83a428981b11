package io.lockwatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.Listings;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.release.PauseSwitch;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.verdict.SettleFrom;
import io.lockwatch.core.watch.ManualReleases;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.core.watch.Watcher;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** One lockwatch process in a {@link World}. */
public class Replica {
    /** Enforcing, with nothing written under {@code policy}. */
    public static final Rules DEFAULTS = rules(Mode.ENFORCE, Policy.DEFAULT);

    public static final Rules ENFORCE = rules(Mode.ENFORCE, Policies.ABANDONING);

    public final Board board;
    public final Watcher watcher;
    public final List<Event> journal;
    public final Journal disk = new Disk();
    public boolean paused;
    public boolean pausedElsewhere;
    public Runnable whileThePauseIsRead = () -> {};
    public boolean syncFails;
    public int syncs;

    /** How many of the journal's events a power cut would leave. */
    public int synced;

    public Role role = Role.LEADER;
    public Predicate<EventType> journalFails = type -> false;

    protected final World world;
    protected final Rules rules;

    public Replica(World world, Rules rules) {
        this(world, rules, List.of());
    }

    /** A process that starts on an earlier one's journal. */
    public Replica(World world, Rules rules, List<Event> earlier) {
        this(world, rules, earlier, new TestWitness(world));
    }

    public Replica(World world, Rules rules, List<Event> earlier, Witness witness) {
        this.world = world;
        this.rules = rules;
        journal = new ArrayList<>(earlier);
        SourceHealth health = new SourceHealth(witness, () -> role, world, new PauseSwitch() {
            @Override
            public boolean isPaused() {
                return paused;
            }

            @Override
            public void refresh() {
                whileThePauseIsRead.run();
                paused |= pausedElsewhere;
            }
        });
        board = new Board(rules, world, health, SettleFrom.SIGHTING, world);
        Watcher.Pacing pacing =
                new Watcher.Pacing(Duration.ofSeconds(1), failures -> World.SECOND << Math.min(failures - 1, 8));
        watcher = new Watcher(board, world, ReleasePool.serial(world), disk, pacing, world);
        earlier.forEach(watcher::recall);
    }

    public static Rules rules(Mode mode, Policy policy, String... protect) {
        return new Rules("prod", mode, policy, List.of(protect), List.of(), List.of());
    }

    public TestWitness witness() {
        return (TestWitness) board.health().witness();
    }

    public <T> T read(Function<Listings, T> query) {
        return board.readModel().read(query);
    }

    /** Lets time pass. The watcher runs only when it has asked to, so a deadline that it forgot is missed. */
    public void runFor(long millis) {
        long end = world.millis() + millis;
        int idleSteps = 0;
        for (long wait = watcher.step(); wait <= end - world.millis(); wait = watcher.step()) {
            idleSteps = wait == 0 ? idleSteps + 1 : 0;
            assertThat(idleSteps).as("steps without a pause").isLessThan(10);
            world.pass(wait);
        }
        world.pass(Math.max(0, end - world.millis()));
    }

    /** Lets time pass while that request asks for its turn every second. */
    public void runWhilePolling(long waiter, long millis) {
        for (long left = millis; left > 0; left -= World.SECOND) {
            if (world.locks.containsKey(waiter)) {
                world.put(Row.lock(waiter, world.now()).waiting().from("other"));
            }
            runFor(Math.min(left, World.SECOND));
        }
    }

    /** The process that takes this one's place, with its journal and its evidence. */
    public Replica restarted() {
        return new Replica(world, rules, journal, witness());
    }

    public Lock lock(long id) {
        return board.readModel()
                .readDetails(details -> details.lock(id))
                .orElseThrow()
                .lock();
    }

    public ReleaseResult release(long id, boolean force) {
        CompletableFuture<ReleaseResult> answer =
                watcher.inbox().ask(new ReleaseRequest(Subject.lock(id), "checked", force, "a test", Optional.empty()));
        runFor(0);
        return answer.getNow(null);
    }

    /** What the {@code release} command uses in place of a watcher. */
    public ManualReleases manualReleases() {
        return new ManualReleases(board, world, new Releaser(disk, board.budget(), world));
    }

    public int lockCount() {
        return read(Listings::counts).lockCount();
    }

    /** The journal's types, such as "release.done". */
    public List<String> story() {
        return journal.stream()
                .map(event -> event.type().replace("io.lockwatch.", ""))
                .toList();
    }

    /** Shows that the process on the host "writer" has just been killed, after running for an hour. */
    public void seeWriterDie() {
        witness().seeExit("writer", world.now() - World.HOUR, world.now());
    }

    private final class Disk implements Journal {

        @Override
        public Event appendUnsynced(EventType type, EventData data) throws IOException {
            if (journalFails.test(type)) {
                throw new IOException("No space left on device");
            }
            Event event = Event.of("e" + journal.size(), Instant.ofEpochMilli(world.now()), type, data);
            journal.add(event);
            return event;
        }

        @Override
        public void sync() throws IOException {
            if (syncFails) {
                throw new IOException("Input/output error");
            }
            syncs++;
            synced = journal.size();
        }
    }
}
