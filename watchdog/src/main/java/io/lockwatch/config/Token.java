package io.lockwatch.config;

import io.lockwatch.events.WireNamed;
import java.util.Optional;

/**
 * A bearer token of the API.
 *
 * @param name empty for {@code http.token} and {@code http.read-token}
 */
public record Token(Optional<String> name, Secret secret, Role role) {
    /** What its bearer may do. */
    public enum Role implements WireNamed {
        READ,
        WRITE
    }
}
