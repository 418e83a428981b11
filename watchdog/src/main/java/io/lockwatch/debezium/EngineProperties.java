package io.lockwatch.debezium;

import io.lockwatch.config.DatabaseLogin;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Debezium's settings. */
final class EngineProperties {
    /** The JDBC URL's TLS options, under the names that the binlog client takes them by. */
    private static final Map<String, String> TLS_OPTIONS = Map.of(
            "trustCertificateKeyStoreUrl", "database.ssl.truststore",
            "trustCertificateKeyStorePassword", "database.ssl.truststore.password",
            "clientCertificateKeyStoreUrl", "database.ssl.keystore",
            "clientCertificateKeyStorePassword", "database.ssl.keystore.password");

    private EngineProperties() {}

    static Properties of(DatabaseLogin login, String stream, boolean audit) {
        Properties properties = new Properties();
        properties.setProperty("name", stream);
        properties.setProperty("topic.prefix", stream);
        properties.setProperty("connector.class", "io.debezium.connector.mysql.MySqlConnector");
        connection(login, properties);

        // Of two readers with one id, the server drops the older.
        properties.setProperty(
                "database.server.id",
                Integer.toString(ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE)));
        String database = Pattern.quote(login.database());
        properties.setProperty("database.include.list", database);
        properties.setProperty(
                "table.include.list",
                database + "\\.HIVE_LOCKS," + database + "\\.TXNS" + (audit ? "," + database + "\\.TABLE_PARAMS" : ""));
        // The binlog cannot be filtered by key, and other keys hold whole schemas. This keeps them from filling the
        // queue.
        properties.setProperty("column.truncate.to.4000.chars", database + "\\.TABLE_PARAMS\\.PARAM_VALUE");

        // Without locks, Debezium's own snapshot of rows can predate its binlog position and lose changes. So it takes
        // none: the watcher reads the tables after the stream's first message, when the position is already fixed.
        properties.setProperty("snapshot.mode", "no_data");
        properties.setProperty("snapshot.locking.mode", "none");

        // Nothing is kept between engines. Debezium's own retry cannot work without that, so Capture starts a new one.
        properties.setProperty("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        properties.setProperty("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
        properties.setProperty("schema.history.internal.store.only.captured.tables.ddl", "true");
        properties.setProperty("schema.history.internal.store.only.captured.databases.ddl", "true");
        properties.setProperty("errors.max.retries", "0");

        // On an idle database the beats ride on the server's own, which come at 0.8 x the keep-alive interval.
        properties.setProperty("heartbeat.interval.ms", "1000");
        properties.setProperty("connect.keep.alive.interval.ms", "2000");

        properties.setProperty("provide.transaction.metadata", "true");
        properties.setProperty("include.schema.changes", "false");
        properties.setProperty("tombstones.on.delete", "false");
        properties.setProperty("skipped.operations", "none");
        properties.setProperty("poll.interval.ms", "10");
        return properties;
    }

    private static void connection(DatabaseLogin login, Properties properties) {
        properties.setProperty("database.hostname", login.host());
        properties.setProperty("database.port", Integer.toString(login.port()));
        properties.setProperty("database.user", login.user());
        properties.setProperty("database.password", login.password().reveal());
        properties.setProperty("database.query.timeout.ms", "10000");
        properties.setProperty("connect.timeout.ms", "5000");
        properties.setProperty("driver.socketTimeout", "10000");
        properties.setProperty("database.ssl.mode", tlsMode(login.options()));
        TLS_OPTIONS.forEach((option, key) -> Optional.ofNullable(login.options().get(option))
                .ifPresent(value -> properties.setProperty(
                        key, option.endsWith("Url") ? value.replaceFirst("^file:", "") : value)));
        Optional.ofNullable(login.options().get("allowPublicKeyRetrieval"))
                .ifPresent(value -> properties.setProperty("driver.allowPublicKeyRetrieval", value));
    }

    /** The stream must be no less protected than the queries. */
    private static String tlsMode(Map<String, String> options) {
        String mode = options.get("sslMode");
        if (mode != null) {
            return mode.toLowerCase(Locale.ROOT);
        }
        if ("false".equalsIgnoreCase(options.get("useSSL"))) {
            return "disabled";
        }
        if (Boolean.parseBoolean(options.get("verifyServerCertificate"))) {
            return "verify_ca";
        }
        return Boolean.parseBoolean(options.get("requireSSL")) ? "required" : "preferred";
    }
}
