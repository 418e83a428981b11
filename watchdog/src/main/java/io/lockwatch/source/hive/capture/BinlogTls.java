package io.lockwatch.source.hive.capture;

import io.lockwatch.config.DatabaseKind;
import io.lockwatch.source.hive.jdbc.ChangeLog;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The binlog client has its own TLS settings. The stream must be no less protected than the queries. */
final class BinlogTls {
    /** The options of both drivers, under the names that the binlog client takes them by. */
    private static final Map<String, String> OPTIONS = Map.of(
            "trustCertificateKeyStoreUrl", "database.ssl.truststore",
            "trustCertificateKeyStorePassword", "database.ssl.truststore.password",
            "clientCertificateKeyStoreUrl", "database.ssl.keystore",
            "clientCertificateKeyStorePassword", "database.ssl.keystore.password",
            "trustStore", "database.ssl.truststore",
            "trustStorePassword", "database.ssl.truststore.password",
            "keyStore", "database.ssl.keystore",
            "keyStorePassword", "database.ssl.keystore.password",
            "allowPublicKeyRetrieval", "driver.allowPublicKeyRetrieval");

    private enum Mode {
        OFF("disabled", "disable"),
        ANY_CERTIFICATE("required", "trust"),
        TRUSTED("verify_ca", "verify-ca"),
        TRUSTED_FOR_HOST("verify_identity", "verify-full");

        private final String onMySql;
        private final String onMariaDb;

        Mode(String onMySql, String onMariaDb) {
            this.onMySql = onMySql;
            this.onMariaDb = onMariaDb;
        }
    }

    private BinlogTls() {}

    static Map<String, String> settings(Map<String, String> options, ChangeLog log) {
        Map<String, String> settings = new HashMap<>();
        OPTIONS.forEach((option, key) -> Optional.ofNullable(options.get(option))
                .ifPresent(
                        value -> settings.put(key, key.endsWith("store") ? value.replaceFirst("^file:", "") : value)));
        Mode mode = log.encrypted() ? modeOf(options) : Mode.OFF;
        settings.put("database.ssl.mode", log.server() == DatabaseKind.MARIADB ? mode.onMariaDb : mode.onMySql);
        return settings;
    }

    private static Mode modeOf(Map<String, String> options) {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(options);
        String named =
                given.getOrDefault("sslMode", "").toLowerCase(Locale.ROOT).replace('_', '-');
        // To MariaDB's driver, useSsl means the strictest mode. MySQL's spells it useSSL, and means none.
        if (named.matches("verify-(identity|full)") || (named.isEmpty() && options.containsKey("useSsl"))) {
            return Mode.TRUSTED_FOR_HOST;
        }
        return named.equals("verify-ca")
                        || (named.isEmpty() && Boolean.parseBoolean(given.get("verifyServerCertificate")))
                ? Mode.TRUSTED
                : Mode.ANY_CERTIFICATE;
    }
}
