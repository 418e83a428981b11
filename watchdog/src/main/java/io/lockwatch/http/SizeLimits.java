package io.lockwatch.http;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** Refuses a request that is too large with a problem document. The server's own limits are higher: it refuses with no body. */
@Singleton
public final class SizeLimits {
    static final int BODY_BYTES = 64 << 10;
    static final String BODY_TOO_LONG = "A body may have at most 64 KiB.";

    private static final int ADDRESS_LENGTH = 8 << 10;
    private static final int HEADERS_LENGTH = 20 << 10;
    private static final int BEFORE_ALL_FILTERS = 2_000;

    SizeLimits() {}

    void install(@Observes Filters filters) {
        filters.register(SizeLimits::check, BEFORE_ALL_FILTERS);
    }

    private static void check(RoutingContext call) {
        HttpServerRequest request = call.request();
        int headersLength = request.headers().entries().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().length())
                .sum();
        if (request.uri().length() > ADDRESS_LENGTH) {
            refuse(call, Response.Status.REQUEST_URI_TOO_LONG, "An address may have at most 8 KiB.");
        } else if (headersLength > HEADERS_LENGTH) {
            refuse(call, Response.Status.REQUEST_HEADER_FIELDS_TOO_LARGE, "The headers may have at most 20 KiB.");
        } else if (Long.parseLong(requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_LENGTH), "0"))
                > BODY_BYTES) {
            refuse(call, Response.Status.REQUEST_ENTITY_TOO_LARGE, BODY_TOO_LONG);
        } else {
            call.next();
        }
    }

    private static void refuse(RoutingContext call, Response.Status status, String detail) {
        new Problem(status, detail).answer(call);
        // The body is discarded as it arrives. A client that is still sending it would not read the answer.
        call.request().resume();
    }
}
