package io.lockwatch.source.hive.mysql;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;

/** A metastore's database on MySQL or MariaDB. */
public final class MySqlMetastore extends JdbcMetastore {
    public MySqlMetastore(DatabaseLogin login, Ticker ticker) {
        super(MySqlDialect.INSTANCE, login, false, ticker);
    }

    public MySqlMetastore(MetastoreSettings metastore, Ticker ticker) {
        super(MySqlDialect.INSTANCE, metastore.database(), metastore.multiPrimary(), ticker);
    }
}
