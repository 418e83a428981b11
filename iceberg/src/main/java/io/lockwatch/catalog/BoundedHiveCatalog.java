package io.lockwatch.catalog;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's HiveCatalog, with a limit on the wait for a table's lock. A commit that has waited for {@value #LOCK_WAIT}
 * throws {@link LockWaitTimeoutException}. It also signs its locks, confirms a lock before a late swap, and retries an
 * unlock that has failed.
 */
public class BoundedHiveCatalog extends HiveCatalog {
    /** {@code interactive}, {@code background}, which is the default, or a duration like {@code 45s}. */
    public static final String LOCK_WAIT = "lock-wait";

    /** {@code true}, which is the default, or {@code false} to leave a lock's agent as Iceberg wrote it. */
    public static final String LOCK_SIGNATURE = "lock-signature";

    /** The job's name in the signature. By default it is the name or id that Spark gives its catalogs. */
    public static final String LOCK_JOB = "lock-job";

    private Duration limit = LockWait.BACKGROUND;
    private @Nullable BoundedClients boundedClients;

    @Override
    public void initialize(String name, Map<String, String> properties) {
        limit = LockWait.parse(properties.get(LOCK_WAIT));
        Signer signer = signerFor(properties);
        super.initialize(name, properties);
        boundedClients = wrapClients(signer);
    }

    @Override
    public TableOperations newTableOps(TableIdentifier table) {
        return BoundedCommits.around(super.newTableOps(table), this, table, limit, requireNonNull(boundedClients));
    }

    private static Signer signerFor(Map<String, String> properties) {
        String signs = properties.getOrDefault(LOCK_SIGNATURE, "true").strip();
        if (signs.equalsIgnoreCase("false")) {
            return Signer.OFF;
        }
        if (!signs.equalsIgnoreCase("true")) {
            throw new IllegalArgumentException(
                    "The catalog property lock-signature cannot be '" + signs + "'. Set it to true or false.");
        }
        return Signer.ofThisProcess(Stream.of(LOCK_JOB, "app-name", "app-id")
                .map(properties::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(""));
    }

    /**
     * Iceberg has no hook for its lock, so this replaces a private field by reflection. If a release changes that
     * field, the job fails at its start. Overriding Iceberg's package-private method instead would fail silently
     * wherever this jar and Iceberg have different class loaders.
     */
    @SuppressWarnings("unchecked")
    private BoundedClients wrapClients(Signer signer) {
        try {
            Field field = HiveCatalog.class.getDeclaredField("clients");
            field.setAccessible(true);
            BoundedClients wrapped =
                    new BoundedClients((ClientPool<IMetaStoreClient, TException>) field.get(this), signer);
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
