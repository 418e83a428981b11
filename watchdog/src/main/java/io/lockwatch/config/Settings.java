package io.lockwatch.config;

import io.lockwatch.alerts.Route;
import io.lockwatch.alerts.send.Receiver;
import io.lockwatch.core.board.Rules;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.WireNamed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The whole configuration, checked. */
public record Settings(
        Mode mode,
        Path stateDir,
        Duration journalRetention,
        Http http,
        List<MetastoreSettings> metastores,
        Optional<Kubernetes> kubernetes,
        Policy policy,
        Optional<Kafka> kafka,
        Optional<Redis> redis,
        Optional<Alerts> alerts,
        LogFormat logFormat,
        Optional<SqlSettings> sql,
        List<RedissonSettings> redisson) {

    static final Path DEFAULT_STATE_DIR = Path.of("lockwatch-data");

    static final Duration DEFAULT_RETENTION = Duration.ofDays(30);

    /** Without {@code remoteApi}, other machines get only health and metrics. */
    public record Http(
            String host,
            int port,
            Optional<Secret> token,
            Optional<Secret> readToken,
            Optional<Tls> tls,
            boolean remoteApi) {
        static final Http DEFAULT =
                new Http("127.0.0.1", 8080, Optional.empty(), Optional.empty(), Optional.empty(), true);

        public boolean hasToken() {
            return token.isPresent() || readToken.isPresent();
        }
    }

    /** How the service writes its log. */
    public enum LogFormat implements WireNamed {
        TEXT,
        JSON
    }

    /** Two PEM files. */
    public record Tls(Path certificate, Path key) {}

    /** The commands in a page name the configuration file. */
    public record Alerts(Map<String, Receiver> receivers, List<Route> routes, Path configFile) {}

    /** No namespace means all. */
    public record Kubernetes(Optional<Path> kubeconfig, List<String> namespaces) {}

    public record Kafka(String bootstrap, String topicPrefix, Map<String, Secret> properties) {}

    /** A URL may hold a password. There are more only for Sentinel and Cluster. */
    public record Redis(
            Secret url,
            Duration lease,
            List<Secret> moreUrls,
            Optional<Secret> password,
            Optional<Path> caFile,
            Optional<Sentinel> sentinel,
            boolean cluster) {}

    /** The password is the sentinels' own, if it differs from the servers'. */
    public record Sentinel(String master, Optional<Secret> password) {}

    /** One metastore, and the defaults for all else. */
    public static Settings of(MetastoreSettings metastore) {
        return new Settings(
                Mode.OBSERVE,
                DEFAULT_STATE_DIR,
                DEFAULT_RETENTION,
                Http.DEFAULT,
                List.of(metastore),
                Optional.empty(),
                Policy.DEFAULT,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                LogFormat.TEXT,
                Optional.empty(),
                List.of());
    }

    /** The same, but for one metastore and those pods. */
    public Settings narrowedTo(MetastoreSettings metastore, Optional<Kubernetes> pods) {
        return new Settings(
                mode,
                stateDir,
                journalRetention,
                http,
                List.of(metastore),
                pods,
                policy,
                kafka,
                redis,
                alerts,
                logFormat,
                Optional.empty(),
                List.of());
    }

    public List<SourceSettings> sources() {
        return Stream.<SourceSettings>concat(metastores.stream(), redisson.stream())
                .toList();
    }

    public Rules rulesFor(SourceSettings source) {
        return source instanceof MetastoreSettings metastore
                ? new Rules(source.name(), mode, policy, source.protect(), metastore.releaseOverdue())
                : new Rules(source.name(), mode, policy, source.protect(), List.of());
    }
}
