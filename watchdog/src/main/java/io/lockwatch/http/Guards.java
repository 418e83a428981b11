package io.lockwatch.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockwatch.app.Watchdog;
import io.lockwatch.config.Secret;
import io.lockwatch.config.Settings;
import io.lockwatch.config.Token;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Decides who may read and who may write. */
@Singleton
public final class Guards {
    private static final String SCHEME = "Bearer ";

    private final Watchdog watchdog;

    Guards(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    /** Before matching, and for every path but a few exact ones, so that no spelling of a path gets around it. */
    @ServerRequestFilter(preMatching = true)
    public Optional<Response> requireToken(ContainerRequestContext request, RoutingContext call) {
        boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        if (reads && Assets.isPublic(request.getUriInfo().getPath())) {
            return Optional.empty();
        }
        Optional<Caller> caller = callerOf(call);
        if (caller.isPresent() && (reads || caller.get().role() == Token.Role.WRITE)) {
            call.put(Caller.KEY, caller.get());
            return Optional.empty();
        }
        if (caller.isPresent()) {
            String detail =
                    watchdog.current().http().tokens().stream().anyMatch(token -> token.role() == Token.Role.WRITE)
                            ? "This token can only read."
                            : "Writes are refused until http.token is set, or one under http.tokens has the role write.";
            return Optional.of(
                    Problem.response(Response.Status.FORBIDDEN, detail).build());
        }

        return Optional.of(
                Problem.response(Response.Status.UNAUTHORIZED, "Send the token as 'Authorization: Bearer TOKEN'.")
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                        .build());
    }

    /** Empty if the request has no token that is valid now. Where none is set, anybody may read. */
    Optional<Caller> callerOf(RoutingContext call) {
        Settings.Http http = watchdog.current().http();
        String header = requireNonNullElse(call.request().getHeader(HttpHeaders.AUTHORIZATION), "");
        String nameless = "api from " + call.request().remoteAddress().hostAddress();
        return http.hasToken()
                ? http.tokens().stream()
                        .filter(token -> carries(header, token.secret()))
                        .findFirst()
                        .map(token -> new Caller(token.name().orElse(nameless), token.role()))
                : Optional.of(new Caller(nameless, Token.Role.READ));
    }

    /** The comparison's time depends on the length of what was sent alone. */
    private static boolean carries(String header, Secret token) {
        return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8),
                        token.reveal().getBytes(UTF_8));
    }
}
