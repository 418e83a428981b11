package io.lockwatch.cli;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.ConfigFile;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.config.HiveSite;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.OwnVariables;
import io.lockwatch.config.Settings;
import io.lockwatch.config.ThriftSecurity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what to watch. */
final class SourceOptions {
    static final String PASSWORD_VARIABLE = "LOCKWATCH_DB_PASSWORD";

    @Option(names = "--config", paramLabel = "FILE", description = "The YAML configuration.")
    private @Nullable Path config;

    @Option(
            names = "--url",
            paramLabel = "JDBC",
            description = "One metastore's database, like jdbc:mysql://db:3306/hive.")
    private @Nullable String url;

    @Option(
            names = "--hive-site",
            paramLabel = "FILE",
            description =
                    "Takes the database and its login from a metastore's hive-site.xml, or the thrift address from a client's.")
    private @Nullable Path hiveSite;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "The database user. The password is read from " + PASSWORD_VARIABLE + ".")
    private @Nullable String user;

    @Option(
            names = "--thrift",
            paramLabel = "URI",
            description = "The metastore's address, like thrift://hms:9083: alone, or with --url or --hive-site.")
    private @Nullable String thrift;

    /** How many of the ways to name a metastore are used. */
    long count() {
        return Math.max(
                Stream.of(config, url, hiveSite).filter(Objects::nonNull).count(), thrift == null ? 0 : 1);
    }

    Optional<HiveSite> hiveSite() {
        return Optional.ofNullable(hiveSite).map(file -> new HiveSite(file, System.getenv()));
    }

    OwnVariables ownVariables() {
        return OwnVariables.of(
                Stream.of(config, hiveSite).filter(Objects::nonNull).toList());
    }

    Settings settings() {
        if (count() != 1) {
            throw new ConfigException(
                    "Say what to watch with exactly one of --config FILE, --url JDBC, --hive-site FILE and --thrift URI.");
        }
        Map<String, String> environment = System.getenv();
        Optional<String> name = Optional.ofNullable(user);
        Optional<String> password = Optional.ofNullable(environment.get(PASSWORD_VARIABLE));
        if (config != null) {
            Settings file = ConfigFile.read(config, environment);
            return file.withMetastores(file.metastores().stream()
                    .map(metastore -> overridden(metastore, password))
                    .toList());
        }
        if (hiveSite != null) {
            return Settings.of(
                    new HiveSite(hiveSite, environment).metastore(name, password, Optional.ofNullable(thrift)));
        }
        if (url == null && user != null) {
            throw new ConfigException("--user is the database's. Add --url, or leave it out.");
        }
        return Settings.of(MetastoreSettings.of(
                Optional.ofNullable(url).map(given -> DatabaseLogin.of(given.strip(), name, password)),
                thrift == null ? List.of() : MetastoreSettings.thriftAddresses(thrift),
                ThriftSecurity.PLAIN));
    }

    /** The file's password is its own user's, and is never sent for another. */
    private MetastoreSettings overridden(MetastoreSettings metastore, Optional<String> password) {
        return metastore.reachedBy(
                metastore
                        .login()
                        .map(login -> user == null
                                ? login
                                : DatabaseLogin.of(
                                        login.url().reveal(), Optional.of(user), password.or(() -> Optional.of("")))),
                thrift == null ? metastore.thrift() : MetastoreSettings.thriftAddresses(thrift));
    }
}
