package io.lockwatch.catalog;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's HiveCatalog with one more property, {@value #LOCK_WAIT}. A commit that has waited that long for its table's
 * lock throws {@link LockWaitTimeoutException}.
 */
public class BoundedHiveCatalog extends HiveCatalog {
    /** {@code interactive}, {@code background}, which is the default, or a duration like {@code 45s}. */
    public static final String LOCK_WAIT = "lock-wait";

    private Duration limit = LockWait.BACKGROUND;
    private @Nullable BoundedClients boundedClients;

    @Override
    public void initialize(String name, Map<String, String> properties) {
        limit = LockWait.parse(properties.get(LOCK_WAIT));
        super.initialize(name, properties);
        boundedClients = wrapClients();
    }

    @Override
    public TableOperations newTableOps(TableIdentifier table) {
        return BoundedCommits.around(super.newTableOps(table), this, table, limit, requireNonNull(boundedClients));
    }

    /**
     * Iceberg has no hook for its lock, so this replaces a private field by reflection. If a release changes that
     * field, the job fails at its start. Overriding Iceberg's package-private method instead would fail silently
     * wherever this jar and Iceberg have different class loaders.
     */
    @SuppressWarnings("unchecked")
    private BoundedClients wrapClients() {
        try {
            Field field = HiveCatalog.class.getDeclaredField("clients");
            field.setAccessible(true);
            BoundedClients wrapped = new BoundedClients((ClientPool<IMetaStoreClient, TException>) field.get(this));
            field.set(this, wrapped);
            return wrapped;
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalStateException(
                    "lockwatch-iceberg cannot bound the waits of this Iceberg release. Use a newer lockwatch-iceberg,"
                            + " or Iceberg's own HiveCatalog.",
                    e);
        }
    }
}
