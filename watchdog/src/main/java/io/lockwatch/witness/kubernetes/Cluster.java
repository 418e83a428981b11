package io.lockwatch.witness.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Settings;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.witness.kubernetes.proof.PodIndex;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The watched namespaces of one API server. */
public final class Cluster implements AutoCloseable {
    static final int TIMEOUT_MILLIS = 5_000;
    static final String NODES_FORBIDDEN =
            "The nodes cannot be read, so a pod on a lost node counts as running, and one that"
                    + " vanishes casts doubt on its name for good. Grant list and watch on nodes, as the chart's rbac.nodes does.";

    private final KubernetesClient client;
    private final List<String> namespaces;

    public Cluster(Settings.Kubernetes settings) {
        namespaces = settings.namespaces();
        Optional<Path> file = settings.kubeconfig();
        if (file.isPresent() && !Files.isRegularFile(file.get())) {
            throw new ConfigException("The kubeconfig " + file.get() + " is not a file. Check kubernetes.kubeconfig.");
        }
        try {
            Config config =
                    file.map(path -> Config.fromKubeconfig(path.toFile())).orElseGet(Cluster::discover);
            config.setConnectionTimeout(TIMEOUT_MILLIS);
            config.setRequestTimeout(TIMEOUT_MILLIS);
            config.setRequestRetryBackoffLimit(0);
            // All requests would share one connection, and none would get through once it is silently dropped.
            config.setHttp2Disable(true);
            client = new KubernetesClientBuilder()
                    .withKubernetesSerialization(PodFields.serialization())
                    .withConfig(config)
                    .build();
        } catch (RuntimeException e) {
            // The parser's message may quote a token.
            throw new ConfigException(
                    "The kubeconfig, or a certificate that it names, cannot be read. Try it with kubectl.");
        }
    }

    /** In a pod, a stray ~/.kube/config must not point lockwatch at another cluster, where no holder would be found. */
    private static Config discover() {
        if (System.getenv("KUBECONFIG") == null
                && Files.exists(Path.of(Config.KUBERNETES_SERVICE_ACCOUNT_TOKEN_PATH))) {
            System.setProperty(Config.KUBERNETES_AUTH_TRYKUBECONFIG_SYSTEM_PROPERTY, "false");
        }
        return Config.autoConfigure(null);
    }

    /** Fills an index once, or marks it as blind. */
    public void listInto(PodIndex index) {
        try {
            podFeeds(index).forEach(feed -> reflector(feed).list());
            index.markComplete();
        } catch (KubernetesClientException e) {
            index.markBlind(explain(e));
            return;
        }
        try {
            nodeReflector(index).list();
            index.setNodesComplete(true);
        } catch (KubernetesClientException optional) {
            index.setNodesComplete(false);
        }
    }

    /** Lists and watches the pods as the service would, and says what it may see. */
    public String tryPods() throws SourceException {
        for (Feed.OfPods feed : podFeeds(new PodIndex(() -> 0, namespace -> Optional.empty()))) {
            tryOut(reflector(feed), this::explain);
        }
        return "The pods of " + scopeName() + " can be listed and watched.";
    }

    /** The same for the nodes. */
    public String tryNodes() throws SourceException {
        tryOut(
                nodeReflector(new PodIndex(() -> 0, namespace -> Optional.empty())),
                error -> isRefusal(error) ? NODES_FORBIDDEN : explain(error));
        return "The nodes can be listed and watched.";
    }

    /** Throws if the namespace may not be read. */
    public Optional<String> ownerOf(String namespace) {
        return Optional.ofNullable(client.namespaces().withName(namespace).get())
                .flatMap(found -> JobLabels.ownerOf(found.getMetadata()));
    }

    @Override
    public void close() {
        client.close();
    }

    List<Feed.OfPods> podFeeds(PodIndex index) {
        return (namespaces.isEmpty()
                        ? Stream.of(Optional.<String>empty())
                        : namespaces.stream().map(Optional::of))
                .map(namespace -> new Feed.OfPods(client, namespace, index))
                .toList();
    }

    Reflector<?> reflector(Feed.OfPods feed) {
        return new Reflector<>(client, feed);
    }

    Reflector<?> nodeReflector(PodIndex index) {
        return new Reflector<>(client, new Feed.OfNodes(client, index));
    }

    String explain(Throwable error) {
        String server = "The Kubernetes API server at " + client.getMasterUrl().getHost();
        Throwable root = error;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof KubernetesClientException refusal && isRefusal(refusal)) {
                return server + " does not show the pods (" + refusal.getCode()
                        + "). Check the credentials, and grant list and watch on pods in "
                        + scopeName() + ".";
            }
            root = cause;
        }
        if (error instanceof KubernetesClientException answer && answer.getCode() > 0) {
            return answer.getCode() == HttpURLConnection.HTTP_GONE
                    ? "The watch on the pods broke off, and they are being listed again."
                    : server + " answers with status " + answer.getCode()
                            + ", so the pods are not seen. Check its load and its log.";
        }
        return server + " cannot be reached (" + root.getClass().getSimpleName()
                + "), so the pods are not seen. Check the kubeconfig, and that it is up.";
    }

    private String scopeName() {
        return namespaces.isEmpty() ? "all namespaces" : String.join(", ", namespaces);
    }

    static boolean isRefusal(Throwable error) {
        return error instanceof KubernetesClientException answer
                && (answer.getCode() == 401 || answer.getCode() == 403);
    }

    private static void tryOut(Reflector<?> reflector, Function<Exception, String> explanation) throws SourceException {
        try {
            reflector.tryOut();
        } catch (IOException | KubernetesClientException e) {
            throw new SourceException(
                    isRefusal(e) ? SourceException.Kind.MISCONFIGURED : SourceException.Kind.UNREACHABLE,
                    explanation.apply(e));
        }
    }
}
