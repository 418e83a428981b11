package io.lockwatch.config;

import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads the YAML configuration. */
public final class ConfigFile {
    private static final Duration POSITIVE = Duration.ofMillis(1);

    private ConfigFile() {}

    public static Settings read(Path file, Map<String, String> environment) {
        Section root = new Section(
                new Value(file, "", parse(file), environment),
                "mode",
                "state-dir",
                "journal-retention",
                "log-format",
                "log-level",
                "sql",
                "alerts",
                "http",
                "metastores",
                "kubernetes",
                "policy",
                "kafka",
                "redis",
                "redisson");
        List<RedissonSettings> redisson =
                root.get("redisson").map(value -> redisson(value, root)).orElse(List.of());
        return new Settings(
                root.get("mode").map(value -> value.oneOf(Mode.values())).orElse(Mode.OBSERVE),
                root.get("state-dir").map(Value::location).orElse(Settings.DEFAULT_STATE_DIR),
                root.duration("journal-retention", Duration.ofHours(1), Settings.DEFAULT_RETENTION),
                root.get("http").map(ConfigFile::http).orElse(Settings.Http.DEFAULT),
                redisson.isEmpty()
                                || root.get("metastores")
                                        .filter(value -> !value.entries().isEmpty())
                                        .isPresent()
                        ? metastores(root.require("metastores"))
                        : List.of(),
                root.mentioned("kubernetes").map(ConfigFile::kubernetes),
                root.get("policy").map(ConfigFile::policy).orElse(Policy.DEFAULT),
                root.mentioned("kafka").map(ConfigFile::kafka),
                root.mentioned("redis").map(RedisSection::read),
                root.mentioned("alerts").map(AlertsSection::read),
                root.get("log-format")
                        .map(value -> value.oneOf(Settings.LogFormat.values()))
                        .orElse(Settings.LogFormat.TEXT),
                root.get("log-level")
                        .map(value -> value.oneOf(Settings.LogLevel.values()))
                        .orElse(Settings.LogLevel.INFO),
                root.mentioned("sql").map(SqlSettings::read),
                redisson);
    }

    private static Node parse(Path file) {
        Node root;
        try {
            root = composer(file).getSingleNode();
        } catch (YAMLException | IllegalArgumentException e) {
            // The parser's message quotes the line, which may hold a password.
            // It throws IllegalArgumentException for a bad escape or tag.
            String place = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? ", line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new ConfigException(file + place + ": this is not one valid YAML document."
                    + " Indent with spaces, and put values with any of *&{}[]:#@ in quotes.");
        }
        if (root == null) {
            throw new ConfigException(file + " is empty. Add a metastore under metastores.");
        }
        return root;
    }

    private static Composer composer(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        return new Composer(new ParserImpl(new StreamReader(UserFile.read(file)), options), new Resolver(), options) {
            @Override
            protected void composeMappingChildren(List<NodeTuple> children, MappingNode node) {
                super.composeMappingChildren(children, node);
                // SnakeYAML would merge such a mapping into itself for ever.
                if (node.isTwoStepsConstruction()) {
                    throw new Value(file, "", node, Map.of())
                            .error("has an alias inside its own anchor. Move the alias out.");
                }
            }
        };
    }

    private static Settings.Http http(Value value) {
        Section http = new Section(value, "host", "port", "token", "read-token", "tls", "remote-api");
        Optional<Secret> token = http.mentioned("token").map(ConfigFile::token);
        Optional<Secret> readToken = http.mentioned("read-token").map(ConfigFile::token);
        if (token.isPresent() && token.equals(readToken)) {
            throw value.error("has the same token and read-token, so readers could write. Change one.");
        }
        return new Settings.Http(
                http.get("host").map(Value::word).orElse(Settings.Http.DEFAULT.host()),
                http.get("port").map(port -> port.number(0, 65_535)).orElse(Settings.Http.DEFAULT.port()),
                token,
                readToken,
                http.mentioned("tls")
                        .map(tls -> new Section(tls, "certificate", "key"))
                        .map(tls -> new Settings.Tls(
                                tls.require("certificate").location(),
                                tls.require("key").location())),
                http.get("remote-api").map(Value::flag).orElse(true));
    }

    private static Secret token(Value value) {
        return new Secret(value.word("[ -~]+", "must be printable ASCII, to fit in a header."));
    }

    private static List<MetastoreSettings> metastores(Value value) {
        Map<String, Value> entries = value.entries();
        if (entries.isEmpty()) {
            throw value.error("is empty. Add a metastore with its url and user.");
        }
        return entries.entrySet().stream()
                .map(entry -> MetastoreSection.read(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static List<RedissonSettings> redisson(Value value, Section root) {
        Set<String> taken = root.get("metastores")
                .map(metastores -> metastores.entries().keySet())
                .orElse(Set.of());
        return value.entries().entrySet().stream()
                .map(entry -> {
                    if (taken.contains(entry.getKey())) {
                        throw entry.getValue().error("has the name of a metastore. Rename one.");
                    }
                    return RedissonSettings.read(entry.getKey(), entry.getValue());
                })
                .toList();
    }

    private static Settings.Kubernetes kubernetes(Value value) {
        Section kubernetes = new Section(value, "kubeconfig", "namespaces");
        return new Settings.Kubernetes(
                kubernetes.get("kubeconfig").map(Value::location),
                kubernetes.list("namespaces").stream()
                        .map(name -> name.word("(?i)[a-z0-9-]+", "must be a list of namespaces, like [data, etl]."))
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .toList());
    }

    private static Policy policy(Value value) {
        Section section = new Section(
                value,
                "client-heartbeat",
                "silence",
                "waiter-silence",
                "settle",
                "long-hold",
                "fenced-hold",
                "commit-hold",
                "abandon-after",
                "unproven-per-minute");
        Policy defaults = Policy.DEFAULT;
        Optional<Value> abandonAfter = section.get("abandon-after");
        Policy policy = new Policy(
                section.duration("silence", POSITIVE, defaults.silence()),
                section.duration("waiter-silence", POSITIVE, defaults.waiterSilence()),
                section.duration("settle", Duration.ZERO, defaults.settle()),
                section.duration("settle", Duration.ZERO, defaults.unseenSettle()),
                section.duration("long-hold", POSITIVE, defaults.longHold()),
                abandonAfter.map(ConfigFile::durationOrNever).orElse(defaults.abandonAfter()),
                abandonAfter.flatMap(ConfigFile::durationOrNever).isPresent(),
                section.get("unproven-per-minute")
                        .map(budget -> budget.number(0, 1_000_000))
                        .orElse(defaults.unprovenPerMinute()),
                section.duration("fenced-hold", POSITIVE, defaults.fencedHold()),
                section.duration("commit-hold", POSITIVE, defaults.commitHold()),
                section.duration("client-heartbeat", POSITIVE, defaults.clientHeartbeat()));
        if (policy.silence().multipliedBy(4).compareTo(policy.clientHeartbeat().multipliedBy(5)) < 0) {
            throw value.error("has a silence below 1.25 x client-heartbeat, so live writers would look silent."
                    + " Raise silence, or lower client-heartbeat if all clients send theirs more often.");
        }
        if (policy.abandonAfter()
                .filter(after -> after.compareTo(policy.silence()) < 0)
                .isPresent()) {
            throw value.error("has an abandon-after below silence. Raise abandon-after, or set it to never.");
        }
        return policy;
    }

    private static Optional<Duration> durationOrNever(Value value) {
        return value.word().equalsIgnoreCase("never") ? Optional.empty() : Optional.of(value.duration(POSITIVE));
    }

    private static Settings.Kafka kafka(Value value) {
        Section kafka = new Section(value, "bootstrap", "topic-prefix", "properties");
        Map<String, Secret> properties = new HashMap<>();
        kafka.get("properties")
                .ifPresent(all -> all.entries().forEach((key, entry) -> properties.put(key, new Secret(entry.text()))));
        return new Settings.Kafka(
                kafka.require("bootstrap").items().stream()
                        .map(server ->
                                server.word("\\S+:\\d+(\\s*,\\s*\\S+:\\d+)*", "must be host:port, like kafka:9092."))
                        .collect(Collectors.joining(",")),
                kafka.get("topic-prefix")
                        .map(prefix ->
                                prefix.word("[\\w.-]{1,200}", "may hold letters, digits, '.', '_' and '-' only."))
                        .orElse("lockwatch"),
                properties);
    }
}
