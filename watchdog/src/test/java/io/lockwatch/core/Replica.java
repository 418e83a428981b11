package io.lockwatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.Listings;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.pods.PodSighting;
import io.lockwatch.core.release.Access;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.core.watch.ManualReleases;
import io.lockwatch.core.watch.Owners;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.core.watch.Watcher;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** One lockwatch process in a {@link World}. */
public final class Replica {
    /** Enforcing, with nothing written under {@code policy}. */
    public static final Rules DEFAULTS =
            new Rules("prod", Mode.ENFORCE, Policy.DEFAULT, List.of(), List.of(), Access.BOTH);

    public static final Rules ENFORCE = new Rules("prod", Mode.ENFORCE, Policies.ABANDONING, List.of());

    public final PodIndex pods;
    public final Board board;
    public final Watcher watcher;
    public final List<Event> journal;
    public boolean paused;
    public Role role = Role.LEADER;
    public Predicate<EventType> journalFails = type -> false;

    private final World world;
    private final Rules rules;

    public Replica(World world, Rules rules) {
        this(world, rules, List.of());
    }

    /** A process that starts on an earlier one's journal. */
    public Replica(World world, Rules rules, List<Event> earlier) {
        this.world = world;
        this.rules = rules;
        journal = new ArrayList<>(earlier);
        pods = new PodIndex(world);
        pods.markComplete();
        board = new Board(
                rules, Judge.SettleFrom.SIGHTING, new SourceHealth(pods, () -> role, world, () -> paused), world);
        watcher = new Watcher(board, world, this::append, owners(), Duration.ofSeconds(1), world);
        pods.onChange(watcher.inbox()::podsChanged);
        earlier.forEach(watcher::recall);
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

    /** The process that takes this one's place: it has the journal and the stored pods, and lists those that exist. */
    public Replica restarted(Collection<PodSighting> existing) {
        Replica next = new Replica(world, rules, journal);
        next.pods.markBlind("Starting.");
        pods.records(board.hostsWithLocks()).forEach(next.pods::restore);
        existing.forEach(next.pods::observe);
        next.pods.markComplete();
        return next;
    }

    public Lock lock(long id) {
        return board.read(listings -> listings.lock(id)).orElseThrow().lock();
    }

    public ReleaseResult release(long id, boolean force) {
        CompletableFuture<ReleaseResult> answer =
                watcher.inbox().ask(new ReleaseRequest(id, "checked", force, "a test"));
        runFor(0);
        return answer.getNow(null);
    }

    /** What the {@code release} command uses in place of a watcher. */
    public ManualReleases manualReleases() {
        return new ManualReleases(board, world, new Releaser(world, this::append, board.budget()), owners());
    }

    public int lockCount() {
        return board.read(Listings::figures).lockCount();
    }

    /** The journal's types, such as "release.done". */
    public List<String> story() {
        return journal.stream()
                .map(event -> event.type().replace("io.lockwatch.", ""))
                .toList();
    }

    /** Shows the pod "writer", whose one container has just been killed after running for an hour. */
    public void seeWriterDie() {
        pods.observe(Sightings.pod("writer", Sightings.killed(world.now() - World.HOUR, world.now())));
    }

    private Owners owners() {
        return new Owners(pods, namespace -> Optional.empty(), table -> Optional.empty());
    }

    private Event append(EventType type, EventData data) throws IOException {
        if (journalFails.test(type)) {
            throw new IOException("No space left on device");
        }
        Event event = Event.of("e" + journal.size(), Instant.ofEpochMilli(world.now()), type, data);
        journal.add(event);
        return event;
    }
}
