package io.lockwatch.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * Where the endpoint listens, and who may log in.
 *
 * @param passwords the accepted passwords, which may change. If there are none, any password is accepted, and the address must be loopback.
 * @param tls if present, the port speaks only TLS
 */
public record Access(InetSocketAddress address, Supplier<List<String>> passwords, Optional<SSLContext> tls) {
    public Access {
        if (passwords.get().isEmpty() && !isLoopback(address)) {
            throw new IllegalArgumentException(address + " is open to the network, so it needs a password.");
        }
    }

    /** The comparison's time depends only on the length of what was sent, so it reveals nothing of a password. */
    boolean admits(String password) {
        List<String> accepted = passwords.get();
        return (accepted.isEmpty() && isLoopback(address))
                || accepted.stream()
                        .anyMatch(known -> MessageDigest.isEqual(password.getBytes(UTF_8), known.getBytes(UTF_8)));
    }

    @Override
    public String toString() {
        return address.getHostString() + ":" + address.getPort() + (tls.isPresent() ? " with TLS" : "");
    }

    private static boolean isLoopback(InetSocketAddress address) {
        return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
    }
}
