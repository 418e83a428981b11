package io.lockwatch.core.pods;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.core.pods.ContainerState.Lost;
import io.lockwatch.core.pods.ContainerState.Running;
import io.lockwatch.core.pods.ContainerState.Terminated;
import io.lockwatch.core.pods.Run.Exited;
import io.lockwatch.core.pods.Run.Ongoing;
import io.lockwatch.core.pods.Run.Unproven;
import io.lockwatch.events.PodName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one container. Kubernetes shows two at most; this remembers those that it has stopped showing. */
final class ContainerHistory {
    /** Bounds a crash loop. Only runs that a restart has since replaced are forgotten. */
    private static final int LIMIT = 32;

    private final PodName pod;
    private final String name;
    private final long podCreatedAt;
    private final List<Run> past = new ArrayList<>();
    private @Nullable Ongoing ongoing;
    private @Nullable Unproven lost;

    ContainerHistory(PodName pod, String name, long podCreatedAt) {
        this.pod = pod;
        this.name = name;
        this.podCreatedAt = podCreatedAt;
    }

    void observe(ContainerState state, ContainerState lastState, long now) {
        Ongoing before = ongoing;
        boolean goesOn =
                before != null && state instanceof Running running && running.startedAt() == before.startedAt();
        if (before != null && !goesOn) {
            // Taken back below if its exit is in this status.
            past.add(Unproven.of(before, Unproven.OPEN, "is no longer shown, and no exit was reported"));
            ongoing = null;
        }
        lost = null;
        note(lastState, now);
        note(state, now);
        while (past.size() > LIMIT) {
            past.remove(0);
        }
    }

    Stream<Run> runs() {
        return Stream.concat(past.stream(), Stream.<Run>of(ongoing, lost).filter(Objects::nonNull));
    }

    private void note(ContainerState state, long now) {
        if (state instanceof Lost) {
            lost = new Unproven(pod, name, podCreatedAt, Unproven.OPEN, "was lost by its kubelet, which saw no exit");
        } else if (state instanceof Running running && ongoing == null) {
            ongoing = new Ongoing(pod, name, running.startedAt(), now);
            started(running.startedAt());
        } else if (state instanceof Running running) {
            started(running.startedAt());
        } else if (state instanceof Terminated exit) {
            noteExit(exit, now);
        }
    }

    private void noteExit(Terminated exit, long now) {
        Run run = past.stream()
                .filter(known -> known instanceof Exited exited && exited.exit().equals(exit))
                .findFirst()
                .orElse(null);
        if (run == null) {
            run = new Exited(pod, name, requireNonNullElse(exit.startedAt(), lastOpenStart()), exit, now);
            past.add(run);
        }
        started(run.startedAt());
    }

    private long lastOpenStart() {
        return past.stream()
                .filter(run -> run instanceof Unproven unproven && unproven.endedBy() == Unproven.OPEN)
                .mapToLong(Run::startedAt)
                .max()
                .orElse(podCreatedAt);
    }

    /** A report of a run ends the doubt about that run, and a kubelet starts none while an earlier one lives. */
    private void started(long startedAt) {
        past.removeIf(run -> run instanceof Unproven && run.startedAt() == startedAt);
        past.replaceAll(run -> run instanceof Unproven unproven && run.startedAt() < startedAt
                ? Unproven.of(run, Math.min(unproven.endedBy(), startedAt), unproven.doubt())
                : run);
        if (lost != null) {
            lost = Unproven.of(lost, startedAt, lost.doubt());
        }
    }
}
