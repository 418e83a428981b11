package io.lockwatch.core.board;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.release.PauseSwitch;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.events.Withheld;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The state of everything around one source that a release depends on. One thread writes; any may read. */
public final class SourceHealth {
    private final Witness witness;
    private final Supplier<Role> role;
    private final MetastoreProbe probe;
    private final PauseSwitch paused;
    private volatile Optional<String> databaseProblem = Optional.empty();
    private volatile Optional<String> journalProblem = Optional.empty();
    private volatile boolean readOnly;
    private volatile Duration transactionTimeout = Duration.ZERO;

    /** The suppliers answer from memory. */
    public SourceHealth(Witness witness, Supplier<Role> role, MetastoreProbe probe, PauseSwitch paused) {
        this.paused = paused;
        this.witness = witness;
        this.role = role;
        this.probe = probe;
    }

    public Witness witness() {
        return witness;
    }

    public PauseSwitch pause() {
        return paused;
    }

    public MetastoreProbe probe() {
        return probe;
    }

    void databaseRead(Snapshot snapshot) {
        readOnly = snapshot.readOnly();

        databaseProblem = Optional.empty();
    }

    public void databaseFailed(String reason) {
        databaseProblem = Optional.of(reason);
    }

    public void learnTransactionTimeout(Duration timeout) {
        transactionTimeout = timeout;
    }

    /** Zero until it has been read. */
    Duration transactionTimeout() {
        return transactionTimeout;
    }

    public void journalWritten() {
        journalProblem = Optional.empty();
    }

    public void journalFailed(String reason) {
        journalProblem = Optional.of(reason);
    }

    public Optional<String> databaseBlindness() {
        return databaseProblem;
    }

    public Optional<String> witnessBlindness() {
        return witness.blindness();
    }

    public Role role() {
        return role.get();
    }

    /** Whether the rows come from a database replica, which may lag. */
    public boolean isStale() {
        return readOnly;
    }

    public Optional<String> staleness() {
        return Optional.of(
                        "The database is read-only or a replica, so its rows may be stale. Point url at the primary.")
                .filter(reason -> readOnly);
    }

    /** Whether this replica could do a leader's work. What affects every replica alike, such as a pause, does not count. */
    public boolean allowsLeading() {
        return databaseProblem.isEmpty()
                && journalProblem.isEmpty()
                && !readOnly
                && !witness.isWhollyBlind()
                && !probe.isDown();
    }

    /** Whether a writer that tried to send a heartbeat would fail. */
    public boolean refusesHeartbeats() {
        return readOnly || probe.isDown();
    }

    public Conditions conditions() {
        return conditions(witness.blindness().isPresent());
    }

    /** A part of the platform that cannot be seen stands only in the way of what it could contradict. */
    Conditions conditionsFor(Claim claim) {
        return conditions(witness.isBlindTo(claim.host(), claim.signature()));
    }

    private Conditions conditions(boolean witnessBlind) {
        Set<Withheld> obstacles = EnumSet.noneOf(Withheld.class);
        obstacles.addAll(obstacles().keySet());
        if (paused.isPaused()) {
            obstacles.add(Withheld.PAUSED);
        }
        return new Conditions(obstacles, witnessBlind, role.get());
    }

    /** All that is wrong, in sentences. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>(obstacles().values());
        witness.blindness().ifPresent(problems::add);
        if (role.get() == Role.UNSURE) {
            problems.add(
                    "Redis cannot be asked for the lease, or no replica is fit to hold it, so nothing is released.");
        }
        return problems;
    }

    private Map<Withheld, String> obstacles() {
        Map<Withheld, String> obstacles = new EnumMap<>(Withheld.class);
        databaseProblem.ifPresent(reason -> obstacles.put(Withheld.BLIND, reason));
        journalProblem.ifPresent(reason -> obstacles.put(Withheld.JOURNAL_FAILED, reason));
        addIf(readOnly, Withheld.READ_REPLICA, obstacles);

        addIf(probe.isDown(), Withheld.METASTORE_DOWN, obstacles);
        return obstacles;
    }

    private static void addIf(boolean holds, Withheld obstacle, Map<Withheld, String> obstacles) {
        if (holds) {
            obstacles.put(obstacle, "Nothing is released: " + obstacle.explanation() + ".");
        }
    }
}
