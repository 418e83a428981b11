package io.lockwatch.http;

import io.lockwatch.config.Settings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.Set;
import java.util.regex.Pattern;

/** With {@code http.remote-api: false}, other machines get only health and metrics, so no token need cross the network. */
@Singleton
public final class RemoteApiGuard {
    private static final Pattern OPEN = Pattern.compile("/q/(metrics|health(/(live|ready|started))?)/?");

    /** Not all of 127/8: a service mesh hands a pod its outside traffic from another address of that range. */
    private static final Set<String> LOCAL = Set.of("127.0.0.1", "0:0:0:0:0:0:0:1");

    private static final int BEFORE_ALL_ROUTES = 1_000;

    RemoteApiGuard() {}

    void install(@Observes Filters filters, Settings settings) {
        if (!settings.http().remoteApi()) {
            filters.register(RemoteApiGuard::check, BEFORE_ALL_ROUTES);
        }
    }

    private static void check(RoutingContext call) {
        if (LOCAL.contains(call.request().connection().remoteAddress().hostAddress())
                || OPEN.matcher(call.request().path()).matches()) {
            call.next();
        } else {
            new Problem(
                            Response.Status.FORBIDDEN,
                            "The API answers only on its own machine. Use 'kubectl port-forward', or see http.remote-api.")
                    .answer(call);
        }
    }
}
