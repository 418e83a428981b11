package io.lockwatch.catalog;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.thrift.TException;

/**
 * Passes every call on to the metastore. If a commit's lock request is queued, this class does the waiting instead of
 * Iceberg, which then sees either a granted lock or the exception. Iceberg still sends the request, the heartbeats and
 * the commit itself.
 */
final class BoundedClients implements ClientPool<IMetaStoreClient, TException> {
    private static final long NO_REQUEST = Long.MAX_VALUE;

    /** Iceberg asks for the lock on the thread that commits, so the thread identifies the commit. */
    private final Map<Thread, CommitLock> underWay = new ConcurrentHashMap<>();

    private final ClientPool<IMetaStoreClient, TException> delegate;
    private final Signer signer;

    BoundedClients(ClientPool<IMetaStoreClient, TException> delegate, Signer signer) {
        this.delegate = delegate;
        this.signer = signer;
    }

    /** Runs one attempt to commit. */
    void attempt(WaitBudget budget, Runnable commit) {
        CommitLock lock = new CommitLock(budget);
        underWay.put(Thread.currentThread(), lock);
        try {
            commit.run();
        } finally {
            underWay.remove(Thread.currentThread());
            lock.leftover().ifPresent(request -> Unlocker.start(delegate, request));
        }
        if (lock.mayHaveSwappedWithoutLock()) {
            throw new CommitStateUnknownException(
                    new IllegalStateException(
                            "The commit to " + budget.table()
                                    + " has landed, but a heartbeat of its lock failed meanwhile. Unless the table is fenced, check its history."));
        }
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException, InterruptedException {
        return awaitIfQueued(delegate.run(watched(action)));
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
            throws TException, InterruptedException {
        return awaitIfQueued(delegate.run(watched(action), retry));
    }

    /** For a commit that used up its budget on the {@link TableMutex}, and never asked the metastore. */
    LockWaitTimeoutException timedOutBehindAnotherThread(WaitBudget budget) throws InterruptedException {
        return budget.exhausted(
                "Another thread of this process is committing to it. " + describeBlocker(budget.table(), NO_REQUEST));
    }

    private <R> Action<R, IMetaStoreClient, TException> watched(Action<R, IMetaStoreClient, TException> action) {
        Optional<CommitLock> own = Optional.ofNullable(underWay.get(Thread.currentThread()));
        return client -> action.run(LockCalls.around(client, signer, own, underWay.values()));
    }

    private <R> R awaitIfQueued(R answer) throws TException, InterruptedException {
        CommitLock lock = underWay.get(Thread.currentThread());
        if (lock != null && answer instanceof LockResponse) {
            LockResponse response = (LockResponse) answer;
            if (response.getState() == LockState.WAITING) {
                response.setState(await(response.getLockid(), lock));
            }
        }
        return answer;
    }

    /**
     * After a thrift error the request stays queued. Iceberg then looks it up, and either asks again or withdraws it.
     */
    private LockState await(long id, CommitLock lock) throws TException, InterruptedException {
        WaitBudget budget = lock.budget();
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
        lock.noteTimeout();
        withdraw(id, timeout);
        throw timeout;
    }

    /** Holds no connection while it sleeps, because the pool has only two for the whole process. */
    private LockState poll(long id, WaitBudget budget) throws TException, InterruptedException {
        LockState state = LockState.WAITING;
        PollPace pace = new PollPace();
        while (state == LockState.WAITING && budget.nanosLeft() > 0) {
            long start = System.nanoTime();
            try {
                TimeUnit.NANOSECONDS.sleep(
                        Math.min(TimeUnit.MILLISECONDS.toNanos(pace.nextPause()), budget.nanosLeft()));
                state = delegate.run(watched(client -> client.checkLock(id))).getState();
                if (state == LockState.WAITING && pace.wantsLookAtQueue()) {
                    pace.noteWaitersAhead(waitersAhead(id, budget.table()));
                }
            } finally {
                budget.spend(System.nanoTime() - start);
            }
        }
        return state;
    }

    private long waitersAhead(long id, TableIdentifier table) throws TException, InterruptedException {
        ShowLocksRequest request = locksInDatabaseOf(table);
        request.setTablename(table.name().toLowerCase(Locale.ROOT));
        return delegate.run(client -> client.showLocks(request)).getLocks().stream()
                .filter(row -> row.getLockid() < id && row.getState() == LockState.WAITING)
                .count();
    }

    private static ShowLocksRequest locksInDatabaseOf(TableIdentifier table) {
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(table.namespace().level(0).toLowerCase(Locale.ROOT));
        return request;
    }

    /** Takes the request out of the queue. If that fails, Iceberg tries once more as it cleans up. */
    private void withdraw(long id, Exception reason) throws InterruptedException {
        try {
            delegate.run(watched(client -> {
                client.unlock(id);
                return id;
            }));
        } catch (TException | RuntimeException e) {
            reason.addSuppressed(e);
        }
    }

    private String describeBlocker(TableIdentifier table, long ownId) throws InterruptedException {
        // Asking for the table would leave out a lock on its whole database.
        ShowLocksRequest request = locksInDatabaseOf(table);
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
