package io.lockwatch.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.config.Secret;
import io.lockwatch.config.Settings;
import io.lockwatch.events.EventJson;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What holds for every route of the API: the token, the JSON form and the form of errors. */
@Singleton
public final class Guards {
    private static final Logger LOG = LoggerFactory.getLogger(Guards.class);
    private static final String SCHEME = "Bearer ";

    private final Optional<Secret> token;

    Guards(Settings settings) {
        token = settings.http().token();
    }

    @Produces
    @Singleton
    static ObjectMapper json() {
        return EventJson.mapper();
    }

    /** Before matching and whatever the path, so that no spelling of a path gets around it. */
    @ServerRequestFilter(preMatching = true)
    public Optional<Response> requireToken(ContainerRequestContext request) {
        String header = requireNonNullElse(request.getHeaderString(HttpHeaders.AUTHORIZATION), "");
        return token.filter(expected -> !carries(header, expected))
                .map(expected -> Problem.response(
                                Response.Status.UNAUTHORIZED, "Send http.token as 'Authorization: Bearer TOKEN'.")
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                        .build());
    }

    @ServerExceptionMapper
    public Response explain(Exception error) {
        if (error instanceof WebApplicationException refusal) {
            Response response = refusal.getResponse();
            return response.hasEntity()
                    ? response
                    : Problem.response(
                                    response.getStatusInfo(),
                                    "The API answers GET on /api/v1/status, /locks, /transactions and /events with JSON.")
                            .build();
        }
        if (error instanceof IllegalArgumentException) {
            return Problem.response(
                            Response.Status.BAD_REQUEST, "The request cannot be read. Check its percent-encoding.")
                    .build();
        }
        LOG.error("A request failed", error);
        return Problem.response(
                        Response.Status.INTERNAL_SERVER_ERROR, "The request failed. lockwatch's log has the cause.")
                .build();
    }

    private static boolean carries(String header, Secret expected) {
        return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8),
                        expected.reveal().getBytes(UTF_8));
    }
}
