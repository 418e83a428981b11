package io.lockwatch.core.pods;

import io.lockwatch.events.Liveness;
import io.lockwatch.events.PodName;
import org.jspecify.annotations.Nullable;

/** What the pods show of whoever sent a lock's last heartbeat. */
public sealed interface Evidence {
    Liveness liveness();

    @Nullable
    PodName pod();

    record Alive(PodName pod, String container) implements Evidence {
        @Override
        public Liveness liveness() {
            return Liveness.ALIVE;
        }
    }

    /**
     * Every candidate was seen to exit. Times are on the database's clock.
     *
     * @param ending a clause such as "was OOMKilled"
     * @param finishedAt when its kubelet says that it did
     * @param seenAt when lockwatch saw the last of them exit
     * @param exitedBy when, at the latest, that one had exited
     */
    record Dead(PodName pod, String container, String ending, long finishedAt, long seenAt, long exitedBy)
            implements Evidence {
        @Override
        public Liveness liveness() {
            return Liveness.DEAD;
        }

        /** A sentence without its full stop. */
        public String describe() {
            return "Container " + container + " of pod " + pod + " " + ending;
        }
    }

    /** The reason is a clause for people. */
    record Unknown(@Nullable PodName pod, String reason) implements Evidence {
        @Override
        public Liveness liveness() {
            return Liveness.UNKNOWN;
        }
    }
}
