package io.lockwatch.catalog;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.thrift.TException;

/**
 * Passes every call on to the metastore. When a commit's lock request is queued, this does the waiting, so that Iceberg
 * only ever sees a granted lock or the exception. Requests, heartbeats and the commit itself stay Iceberg's own.
 */
final class BoundedClients implements ClientPool<IMetaStoreClient, TException> {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long NO_REQUEST = Long.MAX_VALUE;

    /** Iceberg asks for the lock on the thread that commits. */
    private static final ThreadLocal<WaitBudget> COMMITTING = new ThreadLocal<>();

    private final ClientPool<IMetaStoreClient, TException> real;

    BoundedClients(ClientPool<IMetaStoreClient, TException> real) {
        this.real = real;
    }

    static void within(WaitBudget patience, Runnable commit) {
        COMMITTING.set(patience);
        try {
            commit.run();
        } finally {
            COMMITTING.remove();
        }
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException, InterruptedException {
        return settled(real.run(action));
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
            throws TException, InterruptedException {
        return settled(real.run(action, retry));
    }

    /** For a commit that never came to ask the metastore, since another thread was ahead of it all the time. */
    LockWaitTimeoutException gaveUpInProcess(WaitBudget patience) throws InterruptedException {
        return patience.exhausted(
                "Another thread of this process is committing to it. " + blockerOf(patience.table(), NO_REQUEST));
    }

    private <R> R settled(R answer) throws TException, InterruptedException {
        WaitBudget patience = COMMITTING.get();
        if (patience != null && answer instanceof LockResponse) {
            LockResponse response = (LockResponse) answer;
            if (response.getState() == LockState.WAITING) {
                response.setState(await(response.getLockid(), patience));
            }
        }
        return answer;
    }

    /** After a thrift error the request stays: Iceberg looks it up, and either asks again or withdraws it. */
    private LockState await(long id, WaitBudget patience) throws TException, InterruptedException {
        LockWaitTimeoutException timeout;
        try {
            LockState state = poll(id, patience);
            if (state != LockState.WAITING) {
                return state;
            }
            timeout = patience.exhausted(blockerOf(patience.table(), id));
        } catch (InterruptedException e) {
            withdraw(id, e);
            throw e;
        }
        withdraw(id, timeout);
        throw timeout;
    }

    /** It holds no connection while it sleeps: the pool has two for the whole process. */
    private LockState poll(long id, WaitBudget patience) throws TException, InterruptedException {
        LockState state = LockState.WAITING;
        for (long pause = FIRST_PAUSE;
                state == LockState.WAITING && patience.nanosLeft() > 0;
                pause = Math.min(LONGEST_PAUSE, pause * 3 / 2)) {
            long start = System.nanoTime();
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(pause, patience.nanosLeft()));
                state = real.run(client -> client.checkLock(id)).getState();
            } finally {
                patience.spend(System.nanoTime() - start);
            }
        }
        return state;
    }

    /** If this fails, Iceberg tries once more as it cleans up. */
    private void withdraw(long id, Exception reason) throws InterruptedException {
        try {
            real.run(client -> {
                client.unlock(id);
                return id;
            });
        } catch (TException | RuntimeException e) {
            reason.addSuppressed(e);
        }
    }

    private String blockerOf(TableIdentifier table, long ownId) throws InterruptedException {
        // Asking for the table would leave out a lock on its whole database.
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(table.namespace().level(0).toLowerCase(Locale.ROOT));
        try {
            return Blocker.among(
                            real.run(client -> client.showLocks(request)).getLocks(),
                            table.name(),
                            ownId,
                            System.currentTimeMillis())
                    .orElse("The metastore shows no holder any more, so another try may work.");
        } catch (TException | RuntimeException e) {
            return "The metastore did not say who holds it: " + e;
        }
    }
}
