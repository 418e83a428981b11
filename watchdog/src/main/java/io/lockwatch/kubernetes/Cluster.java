package io.lockwatch.kubernetes;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Settings;
import io.lockwatch.core.pods.PodIndex;
import io.lockwatch.core.release.MetastoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The watched namespaces of one API server. */
public final class Cluster {
    static final long PAGE_SIZE = 500;
    private static final int TIMEOUT_MILLIS = 5_000;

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
            config.setWatchReconnectInterval(100);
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
            for (FilterWatchListDeletable<Pod, PodList, PodResource> scope : scopes()) {
                String page = null;
                do {
                    PodList pods = scope.list(new ListOptionsBuilder()
                            .withLimit(PAGE_SIZE)
                            .withContinue(page)
                            .build());
                    pods.getItems().forEach(pod -> index.observe(PodSightings.of(pod)));
                    page = pods.getMetadata().getContinue();
                } while (page != null && !page.isEmpty());
            }
            index.markComplete();
        } catch (KubernetesClientException e) {
            index.markBlind(explain(e));
        }
    }

    /** Lists and watches as the service would, and says what it may see. Nothing can be done with this cluster afterwards. */
    public String tryWatching() throws MetastoreException {
        try (client) {
            for (FilterWatchListDeletable<Pod, PodList, PodResource> scope : scopes()) {
                String version = scope.list(
                                new ListOptionsBuilder().withLimit(1L).build())
                        .getMetadata()
                        .getResourceVersion();
                scope.watch(
                                new ListOptionsBuilder()
                                        .withResourceVersion(version)
                                        .build(),
                                new Deaf())
                        .close();
            }
            return "The pods of " + scopeName() + " can be listed and watched.";
        } catch (KubernetesClientException e) {
            throw new MetastoreException(
                    isRefusal(e) ? MetastoreException.Kind.MISCONFIGURED : MetastoreException.Kind.UNREACHABLE,
                    explain(e));
        }
    }

    /** Throws if the namespace may not be read. */
    public Optional<String> ownerOf(String namespace) {
        return Optional.ofNullable(client.namespaces().withName(namespace).get())
                .flatMap(found -> JobLabels.ownerOf(found.getMetadata()));
    }

    void close() {
        client.close();
    }

    List<FilterWatchListDeletable<Pod, PodList, PodResource>> scopes() {
        return namespaces.isEmpty()
                ? List.of(client.pods().inAnyNamespace())
                : namespaces.stream()
                        .<FilterWatchListDeletable<Pod, PodList, PodResource>>map(client.pods()::inNamespace)
                        .toList();
    }

    /** Throws unless the API server answers. A watch on a dead connection is as quiet as one on a calm cluster. */
    void ping() {
        scopes().get(0).list(new ListOptionsBuilder().withLimit(1L).build());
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
        return server + " cannot be reached (" + root.getClass().getSimpleName()
                + "), so the pods are not seen. Check the kubeconfig, and that it is up.";
    }

    private String scopeName() {
        return namespaces.isEmpty() ? "all namespaces" : String.join(", ", namespaces);
    }

    private static boolean isRefusal(KubernetesClientException error) {
        return error.getCode() == 401 || error.getCode() == 403;
    }

    /** For a watch that only has to open. */
    private static final class Deaf implements Watcher<Pod> {
        @Override
        public void eventReceived(Watcher.Action action, Pod pod) {}

        @Override
        public void onClose(WatcherException cause) {}
    }
}
