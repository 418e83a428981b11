package io.lockwatch.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.hadoop.ConfigProperties;
import org.apache.iceberg.hive.HiveCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Gives each commit of one table its {@link WaitBudget}, and carries that budget over to the commit's retries. It is a
 * dynamic proxy and not a subclass, because Iceberg's releases differ in the constructor of HiveTableOperations and add
 * methods to the interface.
 */
final class BoundedCommits implements InvocationHandler {
    private final TableOperations delegate;
    private final HiveCatalog catalog;
    private final TableIdentifier table;
    private final Duration limit;
    private final BoundedClients clients;

    /** Each thread's last conflict. Iceberg retries a commit on the thread that met the conflict. */
    private final Map<Thread, Conflict> conflicts = Collections.synchronizedMap(new WeakHashMap<>());

    private BoundedCommits(
            TableOperations delegate,
            HiveCatalog catalog,
            TableIdentifier table,
            Duration limit,
            BoundedClients clients) {
        this.delegate = delegate;
        this.catalog = catalog;
        this.table = table;
        this.limit = limit;
        this.clients = clients;
    }

    static TableOperations around(
            TableOperations delegate,
            HiveCatalog catalog,
            TableIdentifier table,
            Duration limit,
            BoundedClients clients) {
        return (TableOperations) Proxy.newProxyInstance(
                TableOperations.class.getClassLoader(),
                new Class<?>[] {TableOperations.class},
                new BoundedCommits(delegate, catalog, table, limit, clients));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
        if (method.getName().equals("commit")) {
            commit((TableMetadata) arguments[0], (TableMetadata) requireNonNull(arguments[1]));
            return null;
        }
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        try {
            return method.invoke(delegate, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
        }
    }

    private void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (base == null && next.metadataFileLocation() != null) {
            // This registers the user's existing file. Iceberg would delete that file after a timeout, so it gets no
            // limit.
            delegate.commit(null, next);
            return;
        }
        Conflict last = conflicts.remove(Thread.currentThread());
        WaitBudget budget = last != null && last.isRetriedBy(base, next, System.nanoTime())
                ? last.budget()
                : new WaitBudget(table, limit);
        Runnable attempt = () -> clients.attempt(budget, () -> delegate.commit(base, next));
        try {
            if (isLockFree(next) && (base == null || isLockFree(base))) {
                attempt.run();
            } else if (!TableMutex.runExclusively(catalog.name() + "." + table, budget, attempt)) {
                throw clients.timedOutBehindAnotherThread(budget);
            }
        } catch (CommitFailedException e) {
            conflicts.put(Thread.currentThread(), new Conflict(budget, base, next, System.nanoTime()));
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommitFailedException(e, "Interrupted while waiting for the lock of %s", table);
        }
    }

    private boolean isLockFree(TableMetadata metadata) {
        return !metadata.propertyAsBoolean(
                TableProperties.HIVE_LOCK_ENABLED,
                catalog.getConf().getBoolean(ConfigProperties.LOCK_HIVE_ENABLED, true));
    }
}
