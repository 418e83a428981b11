package io.lockwatch.http;

import static java.util.Objects.requireNonNull;

import io.lockwatch.config.Token;
import io.vertx.ext.web.RoutingContext;

/** Who has sent a request, by the name that events and pages give, and what they may do. */
public record Caller(String name, Token.Role role) {
    static final String KEY = "lockwatch.caller";

    /** For a request that {@link Guards} has let in. */
    static Caller of(RoutingContext call) {
        return requireNonNull(call.get(KEY));
    }
}
