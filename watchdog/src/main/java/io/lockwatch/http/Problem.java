package io.lockwatch.http;

import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;

/** An RFC 9457 problem document. */
record Problem(String type, String title, int status, String detail) {
    static Response.ResponseBuilder response(Response.StatusType status, String detail) {
        return Response.status(status)
                .type("application/problem+json")
                .entity(new Problem("about:blank", status.getReasonPhrase(), status.getStatusCode(), detail));
    }

    static WebApplicationException of(Response.StatusType status, String detail) {
        return new WebApplicationException(response(status, detail).build());
    }

    static WebApplicationException badRequest(String detail) {
        return of(Response.Status.BAD_REQUEST, detail);
    }
}
