package io.lockwatch.catalog;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.jspecify.annotations.Nullable;

/** What has become of the lock of one attempt to commit. The committing thread uses it, and Iceberg's heartbeat thread. */
final class CommitLock {
    /** A usual commit holds its lock for less, and so pays for no confirmation. */
    private static final long USUAL_HOLD_MILLIS = 1_000;

    private final WaitBudget budget;
    private @Nullable LockRequest request;
    private volatile long id;
    private long askedAtNanos;
    private long askedAtMillis;
    private volatile boolean heartbeatFailed;
    private boolean swapSent;
    private volatile boolean unlockSent;
    private boolean unlocked;
    private boolean mayHaveTwin;

    CommitLock(WaitBudget budget) {
        this.budget = budget;
    }

    WaitBudget budget() {
        return budget;
    }

    /** 0 until the metastore has told it. */
    long id() {
        return id;
    }

    /** Takes Iceberg's request, before it is signed. */
    void noteRequest(LockRequest sent) {
        mayHaveTwin |= request != null;
        request = sent;
        noteAsking();
    }

    /** The metastore grants a lock only within a call that asks for it, so the hold has begun no earlier than the last. */
    void noteAsking() {
        askedAtNanos = System.nanoTime();
        askedAtMillis = System.currentTimeMillis();
    }

    boolean isOf(String agent) {
        return request != null && agent.equals(request.getAgentInfo());
    }

    void noteId(long lockId) {
        id = lockId;
    }

    /** Hive's client sends a request again when a reply is lost. The second then waits for the first. */
    void noteTimeout() {
        mayHaveTwin = true;
    }

    /** A heartbeat that crosses the unlock fails too, and means nothing. */
    void noteFailedHeartbeat() {
        if (!unlockSent) {
            heartbeatFailed = true;
        }
    }

    /**
     * Never after a swap has been sent: it may have landed, and a failed confirmation makes Iceberg delete its files.
     * The monotonic clock stands still while a machine is suspended, so the wall clock is asked too.
     */
    boolean needsConfirmation() {
        long held = Math.max(
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - askedAtNanos),
                System.currentTimeMillis() - askedAtMillis);
        return id != 0 && !swapSent && (heartbeatFailed || held > USUAL_HOLD_MILLIS);
    }

    void noteConfirmation() {
        heartbeatFailed = false;
    }

    void noteSwap() {
        swapSent = true;
    }

    boolean mayHaveSwappedWithoutLock() {
        return swapSent && heartbeatFailed;
    }

    void noteUnlockSent() {
        unlockSent = true;
    }

    void noteUnlock() {
        unlocked = true;
    }

    /** The request, if the metastore may still have a row for it after the attempt has ended. */
    Optional<LockRequest> leftover() {
        return Optional.ofNullable(request).filter(sent -> sent.isSetAgentInfo() && (!unlocked || mayHaveTwin));
    }
}
