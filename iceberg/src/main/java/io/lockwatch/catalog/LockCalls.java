package io.lockwatch.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Stands between Iceberg and one metastore client. It signs locks, and confirms a lock before a late swap. */
final class LockCalls implements InvocationHandler {
    private final IMetaStoreClient client;
    private final Signer signer;
    private final Optional<CommitLock> own;
    private final Collection<CommitLock> underWay;

    private LockCalls(
            IMetaStoreClient client, Signer signer, Optional<CommitLock> own, Collection<CommitLock> underWay) {
        this.client = client;
        this.signer = signer;
        this.own = own;
        this.underWay = underWay;
    }

    /**
     * @param own the lock of the commit that this thread is making, if it is making one
     * @param underWay those of all threads
     */
    static IMetaStoreClient around(
            IMetaStoreClient client, Signer signer, Optional<CommitLock> own, Collection<CommitLock> underWay) {
        return (IMetaStoreClient) Proxy.newProxyInstance(
                IMetaStoreClient.class.getClassLoader(),
                new Class<?>[] {IMetaStoreClient.class},
                new LockCalls(client, signer, own, underWay));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "lock":
                return lock((LockRequest) requireNonNull(arguments[0]));
            case "checkLock":
                own.ifPresent(CommitLock::noteAsking);
                return pass(method, arguments);
            case "showLocks":
                return unsigned((ShowLocksResponse) requireNonNull(pass(method, arguments)));
            case "heartbeat":
                heartbeat((Long) requireNonNull(arguments[0]), (Long) requireNonNull(arguments[1]));
                return null;
            case "alter_table":
            case "alter_table_with_environmentContext":
                own.ifPresent(this::beforeSwap);
                return pass(method, arguments);
            case "unlock":
                own.ifPresent(CommitLock::noteUnlockSent);
                pass(method, arguments);
                own.ifPresent(CommitLock::noteUnlock);
                return null;
            default:
                return pass(method, arguments);
        }
    }

    private LockResponse lock(LockRequest request) throws TException {
        own.ifPresent(lock -> lock.noteRequest(request));
        // A copy, since Iceberg sends the same request again after an error.
        LockRequest signed = request.deepCopy();
        if (request.isSetAgentInfo()) {
            signed.setAgentInfo(signer.sign(request.getAgentInfo()));
        }
        LockResponse response = client.lock(signed);
        own.ifPresent(lock -> lock.noteId(response.getLockid()));
        return response;
    }

    /** Iceberg finds a lock whose reply was lost by comparing the agent with its own. */
    private ShowLocksResponse unsigned(ShowLocksResponse response) {
        for (ShowLocksResponseElement row :
                requireNonNullElse(response.getLocks(), List.<ShowLocksResponseElement>of())) {
            if (row.isSetAgentInfo()) {
                row.setAgentInfo(Signer.unsigned(row.getAgentInfo()));
                own.filter(lock -> lock.id() == 0 && lock.isOf(row.getAgentInfo()))
                        .ifPresent(lock -> lock.noteId(row.getLockid()));
            }
        }
        return response;
    }

    /**
     * Old Iceberg deletes the file of a commit that has landed if it hears of a failed heartbeat. So it hears of none:
     * before the swap the lock is confirmed instead, and after it {@link BoundedClients} reports the doubt.
     */
    private void heartbeat(long transaction, long lockId) throws TException {
        Optional<CommitLock> lock =
                underWay.stream().filter(each -> each.id() == lockId).findFirst();
        try {
            client.heartbeat(transaction, lockId);
        } catch (TException e) {
            lock.orElseThrow(() -> e).noteFailedHeartbeat();
        }
    }

    private void beforeSwap(CommitLock lock) {
        if (lock.needsConfirmation()) {
            try {
                client.heartbeat(0, lock.id());
                lock.noteConfirmation();
            } catch (TException e) {
                // Not as the cause: Iceberg would unwrap that, and no longer know that nothing was sent.
                throw new CommitFailedException(
                        "The lock of %s could not be confirmed after a slow commit, so nothing was committed: %s",
                        lock.budget().table(), e);
            }
        }
        lock.noteSwap();
    }

    private @Nullable Object pass(Method method, @Nullable Object[] arguments) throws Throwable {
        try {
            return method.invoke(client, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
        }
    }
}
