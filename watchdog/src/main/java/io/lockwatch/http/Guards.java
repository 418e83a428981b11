package io.lockwatch.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockwatch.config.Secret;
import io.lockwatch.config.Settings;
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

    private final Settings.Http http;

    Guards(Settings settings) {
        http = settings.http();
    }

    /** Before matching, and for every path but a few exact ones, so that no spelling of a path gets around it. */
    @ServerRequestFilter(preMatching = true)
    public Optional<Response> requireToken(ContainerRequestContext request) {
        boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        if (reads && Assets.isPublic(request.getUriInfo().getPath())) {
            return Optional.empty();
        }
        String header = requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), "");
        boolean mayWrite = carries(header, http.token());
        boolean mayRead = carries(header, http.readToken()) || !http.hasToken();
        if (mayWrite || (mayRead && reads)) {
            return Optional.empty();
        }
        if (mayRead) {
            String detail = http.token().isPresent()
                    ? "This token can only read."
                    : "Writes are refused until http.token is set.";
            return Optional.of(
                    Problem.response(Response.Status.FORBIDDEN, detail).build());
        }
        return Optional.of(
                Problem.response(Response.Status.UNAUTHORIZED, "Send the token as 'Authorization: Bearer TOKEN'.")
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                        .build());
    }

    /** The comparison's time depends on the length of what was sent alone. */
    private static boolean carries(String header, Optional<Secret> token) {
        return token.isPresent()
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8),
                        token.get().reveal().getBytes(UTF_8));
    }
}
