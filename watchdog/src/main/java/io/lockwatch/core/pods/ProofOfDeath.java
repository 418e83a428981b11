package io.lockwatch.core.pods;

import io.lockwatch.core.pods.Run.Exited;
import io.lockwatch.core.pods.Run.Ongoing;
import io.lockwatch.core.pods.Run.Unproven;
import io.lockwatch.core.time.DatabaseClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Weighs the runs behind a host name against a heartbeat. Every tolerance leans towards keeping the lock. */
final class ProofOfDeath {
    /** How far a node's clock may be from the database's. */
    private static final long SKEW = 1_000;

    /** Pod times are cut to whole seconds. */
    private static final long CUT = 1_000;

    private final long heartbeat;
    private final DatabaseClock clock;

    ProofOfDeath(long heartbeat, DatabaseClock clock) {
        this.heartbeat = heartbeat;
        this.clock = clock;
    }

    Evidence weigh(List<Run> runs) {
        for (Run run : runs) {
            if (run instanceof Ongoing && isCandidate(run)) {
                return new Evidence.Alive(run.pod(), run.container());
            }
        }
        List<Exited> exits = new ArrayList<>();
        for (Run run : runs.stream().filter(this::isCandidate).toList()) {
            if (run instanceof Unproven unproven) {
                return unknown(run, unproven.doubt());
            }
            if (isStampedInFuture(run)) {
                return unknown(run, "reported an exit that lay in the future");
            }
            exits.add((Exited) run);
        }
        return exits.isEmpty()
                ? new Evidence.Unknown(null, "no watched container with that host name ran at the last heartbeat")
                : allExited(exits);
    }

    private Evidence allExited(List<Exited> exits) {
        Optional<Exited> proof = exits.stream()
                .filter(run -> run.startedAt() <= heartbeat && heartbeat <= clock.at(run.seenAt()))
                .max(Comparator.comparingLong(run -> run.exit().finishedAt()));
        if (proof.isEmpty()) {
            Exited run = exits.get(0);
            return unknown(
                    run,
                    run.startedAt() > heartbeat
                            ? "started just after the last heartbeat"
                            : "had been seen to exit before the last heartbeat");
        }
        long seenAt = clock.at(exits.stream().mapToLong(Exited::seenAt).max().orElseThrow());
        long finishedAt =
                exits.stream().mapToLong(run -> run.exit().finishedAt()).max().orElseThrow();
        Exited run = proof.get();
        return new Evidence.Dead(run.pod(), run.container(), run.exit(), seenAt, Math.min(seenAt, finishedAt + CUT));
    }

    /** A run whose node tells the wrong time may have started at any moment. */
    private boolean isCandidate(Run run) {
        boolean hadStarted = run.startedAt() <= heartbeat + SKEW || isStampedInFuture(run);
        return hadStarted && heartbeat - CUT - SKEW <= endOf(run);
    }

    private static long endOf(Run run) {
        if (run instanceof Exited exited) {
            return exited.exit().finishedAt();
        }
        return run instanceof Unproven unproven ? unproven.endedBy() : Unproven.OPEN;
    }

    private boolean isStampedInFuture(Run run) {
        if (run instanceof Exited exited) {
            return Math.max(run.startedAt(), exited.exit().finishedAt()) > clock.at(exited.seenAt()) + SKEW;
        }
        return run instanceof Ongoing ongoing && run.startedAt() > clock.at(ongoing.seenAt()) + SKEW;
    }

    private static Evidence unknown(Run run, String doubt) {
        return new Evidence.Unknown(run.pod(), "container " + run.container() + " of pod " + run.pod() + " " + doubt);
    }
}
