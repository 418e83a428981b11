package io.lockwatch.it;

import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Target;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import java.util.Set;

/** The look that a release takes at a lock's table, just before the delete. */
final class LastLook {
    private LastLook() {}

    static TableCheck at(LockRequest lock, JdbcMetastore database) throws SourceException {
        Target table = lock.targets().get(0);
        return database.inspector().check(Set.of(table), Source.Look.LAST_CHECK).get(table);
    }
}
