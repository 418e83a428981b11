package io.lockwatch.app;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.MetastoreSettings.CaptureMode;
import io.lockwatch.config.Settings;
import io.lockwatch.config.SourceSettings;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.Sources;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.support.SystemTicker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Finds, before the service starts, what only a person can mend. What may pass by itself is left to the service. */
final class Preflight {
    private Preflight() {}

    static void check(Settings settings) {
        checkHttp(settings.http());
        settings.http().tls().ifPresent(TlsFiles::check);
        List<Optional<String>> faults = settings.sources().parallelStream()
                .map(source -> faultOf(source, settings.rulesFor(source).enforcesAnywhere()))
                .toList();
        // One metastore's changed password must not end the watch over the others: it is reported as blind.
        if (faults.stream().allMatch(Optional::isPresent)) {
            throw new ConfigException(faults.get(0).orElseThrow());
        }
        faults.stream().flatMap(Optional::stream).forEach(LoggerFactory.getLogger(Preflight.class)::error);
    }

    private static void checkHttp(Settings.Http http) {
        try (ServerSocket trial = new ServerSocket()) {
            InetAddress host = InetAddress.getByName(http.host());
            if (!host.isLoopbackAddress() && !http.hasToken()) {
                throw new ConfigException(
                        "http.host " + http.host() + " is open to the network. Set http.token, or use 127.0.0.1.");
            }
            trial.bind(new InetSocketAddress(host, http.port()));
        } catch (IOException e) {
            throw new ConfigException("lockwatch cannot listen on " + http.host() + ":" + http.port() + ": "
                    + e.getMessage() + ". Change http.host or http.port.");
        }
    }

    private static Optional<String> streamObstacle(MetastoreSettings metastore) throws SourceException {
        try (JdbcMetastore database = Databases.open(metastore, SystemTicker.INSTANCE)) {
            return database.changeLog().obstacle().map(obstacle -> obstacle + " Or set capture to auto or poll.");
        }
    }

    private static Optional<String> faultOf(SourceSettings source, boolean enforces) {
        Optional<String> fault;
        try (Source connected = Sources.forWatching(source, SystemTicker.INSTANCE)) {
            connected.checkAccess(enforces);
            fault = source instanceof MetastoreSettings metastore && metastore.capture() == CaptureMode.CDC
                    ? streamObstacle(metastore)
                    : Optional.empty();
        } catch (SourceException e) {
            fault = e.kind() == SourceException.Kind.MISCONFIGURED ? Optional.of(e.getMessage()) : Optional.empty();
        }
        return fault.map(text -> source.name() + ": " + text);
    }
}
