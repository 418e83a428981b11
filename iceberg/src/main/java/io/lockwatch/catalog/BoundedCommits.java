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
 * Gives each commit of one table its patience. It is a proxy because Iceberg's releases differ in the constructor of
 * HiveTableOperations, and add methods to the interface.
 */
final class BoundedCommits implements InvocationHandler {
    private final TableOperations real;
    private final HiveCatalog catalog;
    private final TableIdentifier table;
    private final Duration limit;
    private final BoundedClients clients;

    /** Iceberg retries on the thread that met the conflict. */
    private final Map<Thread, Conflict> conflicts = Collections.synchronizedMap(new WeakHashMap<>());

    private BoundedCommits(
            TableOperations real, HiveCatalog catalog, TableIdentifier table, Duration limit, BoundedClients clients) {
        this.real = real;
        this.catalog = catalog;
        this.table = table;
        this.limit = limit;
        this.clients = clients;
    }

    static TableOperations around(
            TableOperations real, HiveCatalog catalog, TableIdentifier table, Duration limit, BoundedClients clients) {
        return (TableOperations) Proxy.newProxyInstance(
                TableOperations.class.getClassLoader(),
                new Class<?>[] {TableOperations.class},
                new BoundedCommits(real, catalog, table, limit, clients));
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
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
        }
    }

    private void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (base == null && next.metadataFileLocation() != null) {
            // This registers a file that exists. Iceberg deletes the file of a commit that fails, so none is made to.
            real.commit(null, next);
            return;
        }
        Conflict last = conflicts.remove(Thread.currentThread());
        WaitBudget patience = last != null && last.isRetriedBy(base, next, System.nanoTime())
                ? last.patience()
                : new WaitBudget(table, limit);
        Runnable attempt = () -> BoundedClients.within(patience, () -> real.commit(base, next));
        try {
            if (isLockFree(next) && (base == null || isLockFree(base))) {
                attempt.run();
            } else if (!TableMutex.pass(catalog.name() + "." + table, patience, attempt)) {
                throw clients.gaveUpInProcess(patience);
            }
        } catch (CommitFailedException e) {
            conflicts.put(Thread.currentThread(), new Conflict(patience, base, next, System.nanoTime()));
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
