package io.lockwatch.config;

import static java.util.Objects.requireNonNullElse;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * How to reach a metastore's database. The URL counts as a secret, since it may hold the password.
 *
 * @param options the URL's parameters
 */
public record DatabaseLogin(
        Secret url, String host, int port, String database, String user, Secret password, Map<String, String> options) {

    private static final String SCHEME = "jdbc:mysql:";
    private static final String EXAMPLE = "jdbc:mysql://db:3306/hive";

    /** A user or password that is given wins over one in the URL. */
    public static DatabaseLogin of(String url, Optional<String> user, Optional<String> password) {
        if (!url.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new ConfigException("The database URL is not a MySQL one. Write it like " + EXAMPLE + ".");
        }
        String normal = SCHEME + url.substring(SCHEME.length());
        HostInfo host = parse(normal);
        if (host.getDatabase().isEmpty()) {
            throw new ConfigException(
                    "The database URL names no database. Add it after the port, like " + EXAMPLE + ".");
        }
        if ((host.getDatabase() + host.getHost() + host.getUser()).matches("(?s).*[;&=].*")) {
            // What follows is likely to be the password, and errors quote these three.
            throw new ConfigException(
                    "The database URL cannot be read. Put ? before its first option, and & before each other.");
        }
        String name = user.or(() -> Optional.ofNullable(host.getUser()))
                .filter(given -> !given.isEmpty())
                .orElseThrow(() -> new ConfigException("No database user is given. Set user, or pass --user."));
        return new DatabaseLogin(
                new Secret(normal),
                host.getHost(),
                host.getPort(),
                host.getDatabase(),
                name,
                new Secret(password.orElse(requireNonNullElse(host.getPassword(), ""))),
                host.getHostProperties());
    }

    public String address() {
        return host + ":" + port;
    }

    @Override
    public String toString() {
        return user + " at " + address() + "/" + database;
    }

    private static HostInfo parse(String url) {
        HostInfo host;
        try {
            host = ConnectionUrl.getConnectionUrlInstance(url, new Properties()).getMainHost();
        } catch (RuntimeException e) {
            // The driver's message quotes the URL.
            host = null;
        }
        if (host == null || host.getPort() < 1 || host.getPort() > 65_535) {
            throw new ConfigException("The database URL cannot be read. Write it like " + EXAMPLE + ".");
        }
        return host;
    }
}
