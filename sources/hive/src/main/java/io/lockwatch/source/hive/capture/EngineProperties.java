package io.lockwatch.source.hive.capture;

import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mysql.MySqlConnector;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import io.lockwatch.source.hive.postgres.WalCheck;
import io.lockwatch.source.hive.settings.DatabaseKind;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Debezium's settings. */
final class EngineProperties {
    private final Properties properties = new Properties();

    private EngineProperties() {}

    static Properties of(String source, DatabaseLogin login, ChangeLog log) {
        String stream = UUID.randomUUID().toString();
        EngineProperties engine = new EngineProperties();
        engine.set(BatchQueue.SOURCE_KEY, source);
        engine.common(login, Pattern.quote(log.schema()) + "\\.", stream);
        if (log.server() == DatabaseKind.POSTGRESQL) {
            engine.writeAheadLog(login, stream);
        } else {
            engine.binlog(login, log);
        }
        return engine.properties;
    }

    private void common(DatabaseLogin login, String schema, String stream) {
        set("name", stream);
        set("topic.prefix", stream);
        set("database.hostname", login.host());
        set("database.port", login.port());
        set("database.user", login.user());
        set("database.password", login.password().reveal());
        set("database.query.timeout.ms", 10_000);
        // These patterns ignore case.
        set("table.include.list", schema + "HIVE_LOCKS," + schema + "TXNS");

        // Without locks, Debezium's own snapshot of rows can predate its log position and lose changes. So it takes
        // none: the watcher reads the tables after the stream's first message, when the position is already fixed.
        set("snapshot.mode", "no_data");
        set("snapshot.locking.mode", "none");

        // Nothing is kept between engines. Debezium's own retry cannot work without that, so Capture starts a new one.
        set("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        set("errors.max.retries", 0);

        set("provide.transaction.metadata", true);
        // BatchQueue says why.
        set("queue.provider.type", BatchQueue.NAME);
        set("max.batch.size", 1);
        set("max.queue.size", 16);
        set("tombstones.on.delete", false);
        set("skipped.operations", "none");

        // Nobody reads these quantiles and headers.
        set("extended.headers.enabled", false);
        set("statistics.metrics.enabled", false);
    }

    private void binlog(DatabaseLogin login, ChangeLog log) {
        boolean mariaDb = log.server() == DatabaseKind.MARIADB;
        set("connector.class", (mariaDb ? MariaDbConnector.class : MySqlConnector.class).getName());
        // Of two readers with one id, the server drops the older.
        set("database.server.id", ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE));
        set("database.include.list", Pattern.quote(login.database()));
        set("poll.interval.ms", 1_000);
        set("connect.timeout.ms", 5_000);
        set("driver.socketTimeout", 10_000);
        properties.putAll(BinlogTls.settings(login.options(), log));

        set("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
        set("schema.history.internal.store.only.captured.tables.ddl", true);
        set("schema.history.internal.store.only.captured.databases.ddl", true);
        set("include.schema.changes", false);

        // On an idle database the beats ride on the server's own, which come at 0.8 x the keep-alive interval.
        set("heartbeat.interval.ms", 1_000);
        set("connect.keep.alive.interval.ms", 2_000);
    }

    private void writeAheadLog(DatabaseLogin login, String stream) {
        login.options()
                .forEach((option, value) -> set((option.startsWith("ssl") ? "database." : "driver.") + option, value));
        if (!login.options().getOrDefault("ssl", "false").equalsIgnoreCase("false")) {
            // That is what the driver makes of this option, but Debezium would pass its own default.
            properties.putIfAbsent("database.sslmode", "verify-full");
        }
        set("connector.class", TemporarySlotConnector.class.getName());
        set("database.dbname", login.database());
        set("driver.connectTimeout", 5);
        set("driver.socketTimeout", 10);
        // This reader also sleeps that long whenever the log is empty.
        set("poll.interval.ms", 200);
        set("plugin.name", "pgoutput");
        set("publication.name", WalCheck.PUBLICATION);
        set("publication.autocreate.mode", "disabled");

        set("slot.name", "lockwatch_" + stream.replace("-", ""));
        set("slot.max.retries", 0);
        // If this process freezes, the server hangs up, and the slot goes.
        set("driver.options", login.options().getOrDefault("options", "") + " -c wal_sender_timeout=30s");
        // The slot moves on with what has been handled, and while other tables and databases are written.
        set("lsn.flush.mode", "connector_and_driver");
        set("offset.flush.interval.ms", 1_000);
        set("status.update.interval.ms", 2_000);

        // Debezium makes these beats up itself. The query keeps it from doing so for a server that has stopped.
        set("heartbeat.interval.ms", 1_600);
        set("heartbeat.action.query", "SELECT 1");
    }

    private void set(String key, Object value) {
        properties.setProperty(key, value.toString());
    }
}
