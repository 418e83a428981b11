package io.lockwatch.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.events.EventJson;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The JSON form of every reply, and the form of every error. */
@Singleton
public final class Replies {
    private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

    Replies() {}

    @Produces
    @Singleton
    static ObjectMapper json() {
        return EventJson.mapper();
    }

    @ServerExceptionMapper
    public Response explain(Exception error) {
        if (error instanceof WebApplicationException refusal) {
            Response response = refusal.getResponse();
            return response.hasEntity()
                    ? response
                    : Problem.response(response.getStatusInfo(), "See /q/openapi for the routes and what they take.")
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
}
