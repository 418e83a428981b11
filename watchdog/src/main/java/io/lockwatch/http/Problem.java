package io.lockwatch.http;

import io.lockwatch.events.EventJson;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** An RFC 9457 problem document. */
record Problem(String type, String title, int status, String detail) {
    static final String MEDIA_TYPE = "application/problem+json";

    Problem(Response.StatusType status, String detail) {
        this("about:blank", status.getReasonPhrase(), status.getStatusCode(), detail);
    }

    static Response.ResponseBuilder response(Response.StatusType status, String detail) {
        return Response.status(status).type(MEDIA_TYPE).entity(new Problem(status, detail));
    }

    static WebApplicationException of(Response.StatusType status, String detail) {
        return new WebApplicationException(response(status, detail).build());
    }

    static WebApplicationException badRequest(String detail) {
        return of(Response.Status.BAD_REQUEST, detail);
    }

    /** For a filter that runs before the routes. */
    void answer(RoutingContext call) {
        call.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE)
                .end(EventJson.mapper().valueToTree(this).toString());
    }
}
