package io.lockwatch.witness.kubernetes.proof;

import io.lockwatch.witness.kubernetes.proof.Run.Ongoing;
import io.lockwatch.witness.kubernetes.proof.Run.Unproven;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Whether each node's kubelet is still heard from. Without the right to read nodes, nothing is known of any. */
final class Nodes {
    /** Longer than the 50 s for which Kubernetes goes on calling a silent node ready. */
    private static final long REAPING_TIME = 60_000;

    /** How long after a pod's grace period its kubelet has certainly killed it. */
    private static final long AFTER_GRACE = 30_000;

    /**
     * @param trouble a clause such as "is unreachable"; empty if the node is ready
     * @param since the tick from which it has been seen so without a break
     */
    private record State(Optional<String> trouble, long since) {}

    private final Map<String, State> states = new HashMap<>();
    private boolean complete;

    /** The latest tick at which a node can have been found missing. */
    private long lastDeletionAt;

    /** Says whether that is news. */
    boolean observe(String node, Optional<String> trouble, long now) {
        State known = states.get(node);
        boolean changed = known == null || !known.trouble().equals(trouble);
        if (changed) {
            states.put(node, new State(trouble, now));
        }
        return changed;
    }

    void retainOnly(Predicate<String> exists, long now) {
        if (states.keySet().removeIf(exists.negate())) {
            lastDeletionAt = now;
        }
    }

    /** Says whether that is news. A node may have been away while nobody looked, so its time starts again. */
    boolean setComplete(boolean isComplete, long now) {
        boolean changed = complete != isComplete;
        if (changed) {
            complete = isComplete;
            lastDeletionAt = now;
            states.replaceAll((node, state) -> new State(state.trouble(), now));
        }
        return changed;
    }

    /** A pod's status freezes when its node is lost, so there "running" means nothing. */
    Run asFarAsKnown(Run run) {
        String node = run.container().node();
        if (!complete || node.isEmpty() || !(run instanceof Ongoing)) {
            return run;
        }
        State state = states.get(node);
        return (state == null ? Optional.of("has been deleted") : state.trouble())
                .<Run>map(trouble -> Unproven.of(
                        run, Unproven.OPEN, Doubt.nodeLost(trouble, state == null ? lastDeletionAt : state.since())))
                .orElse(run);
    }

    /** Whether the kubelet of a deleted pod has been ready long enough to learn of that, and to kill what was left. */
    boolean hasReaped(Unproven run, long now) {
        State state = states.get(run.container().node());
        Long goneAt = run.goneAt();
        return complete
                && goneAt != null
                && state != null
                && state.trouble().isEmpty()
                && now - Math.max(goneAt, state.since())
                        >= Math.max(REAPING_TIME, run.container().gracePeriod() + AFTER_GRACE);
    }
}
