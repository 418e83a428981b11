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
 * Passes every call on to the metastore. If a commit's lock request is queued, this class does the waiting instead of
 * Iceberg, which then sees either a granted lock or the exception. Iceberg still sends the request, the heartbeats and
 * the commit itself.
 */
final class BoundedClients implements ClientPool<IMetaStoreClient, TException> {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long NO_REQUEST = Long.MAX_VALUE;

    /** Iceberg asks for the lock on the thread that commits, so the thread identifies the commit. */
    private static final ThreadLocal<WaitBudget> BUDGET_OF_THREAD = new ThreadLocal<>();

    private final ClientPool<IMetaStoreClient, TException> delegate;

    BoundedClients(ClientPool<IMetaStoreClient, TException> delegate) {
        this.delegate = delegate;
    }

    static void within(WaitBudget budget, Runnable commit) {
        BUDGET_OF_THREAD.set(budget);
        try {
            commit.run();
        } finally {
            BUDGET_OF_THREAD.remove();
        }
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException, InterruptedException {
        return awaitIfQueued(delegate.run(action));
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
            throws TException, InterruptedException {
        return awaitIfQueued(delegate.run(action, retry));
    }

    /** For a commit that used up its budget on the {@link TableMutex}, and never asked the metastore. */
    LockWaitTimeoutException timedOutBehindAnotherThread(WaitBudget budget) throws InterruptedException {
        return budget.exhausted(
                "Another thread of this process is committing to it. " + describeBlocker(budget.table(), NO_REQUEST));
    }

    private <R> R awaitIfQueued(R answer) throws TException, InterruptedException {
        WaitBudget budget = BUDGET_OF_THREAD.get();
        if (budget != null && answer instanceof LockResponse) {
            LockResponse response = (LockResponse) answer;
            if (response.getState() == LockState.WAITING) {
                response.setState(await(response.getLockid(), budget));
            }
        }
        return answer;
    }

    /**
     * After a thrift error the request stays queued. Iceberg then looks it up, and either asks again or withdraws it.
     */
    private LockState await(long id, WaitBudget budget) throws TException, InterruptedException {
        LockWaitTimeoutException timeout;
        try {
            LockState state = poll(id, budget);
            if (state != LockState.WAITING) {
                return state;
            }
            timeout = budget.exhausted(describeBlocker(budget.table(), id));
        } catch (InterruptedException e) {
            withdraw(id, e);
            throw e;
        }
        withdraw(id, timeout);
        throw timeout;
    }

    /** Holds no connection while it sleeps, because the pool has only two for the whole process. */
    private LockState poll(long id, WaitBudget budget) throws TException, InterruptedException {
        LockState state = LockState.WAITING;
        for (long pause = FIRST_PAUSE;
                state == LockState.WAITING && budget.nanosLeft() > 0;
                pause = Math.min(LONGEST_PAUSE, pause * 3 / 2)) {
            long start = System.nanoTime();
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(pause, budget.nanosLeft()));
                state = delegate.run(client -> client.checkLock(id)).getState();
            } finally {
                budget.spend(System.nanoTime() - start);
            }
        }
        return state;
    }

    /** Takes the request out of the queue. If that fails, Iceberg tries once more as it cleans up. */
    private void withdraw(long id, Exception reason) throws InterruptedException {
        try {
            delegate.run(client -> {
                client.unlock(id);
                return id;
            });
        } catch (TException | RuntimeException e) {
            reason.addSuppressed(e);
        }
    }

    private String describeBlocker(TableIdentifier table, long ownId) throws InterruptedException {
        // Asking for the table would leave out a lock on its whole database.
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(table.namespace().level(0).toLowerCase(Locale.ROOT));
        try {
            return Blocker.among(
                            delegate.run(client -> client.showLocks(request)).getLocks(),
                            table.name(),
                            ownId,
                            System.currentTimeMillis())
                    .orElse("The metastore shows no holder any more, so another try may work.");
        } catch (TException | RuntimeException e) {
            return "The metastore did not say who holds it: " + e;
        }
    }
}
