package io.lockwatch.redis;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Secret;
import io.lockwatch.config.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.config.SingleServerConfig;

/** The Redisson client that all leases share. It connects on first use, so that lockwatch starts while Redis is down. */
public final class RedisConnection implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 2_000;

    private final Config config = new Config();
    private final String address;
    private @Nullable RedissonClient client;

    public RedisConnection(Settings.Redis redis) {
        URI url = parse(redis.url());
        address = url.getHost() + ":" + (url.getPort() < 0 ? 6379 : url.getPort());
        if (url.getUserInfo() != null) {
            String[] login = url.getUserInfo().split(":", 2);
            config.setUsername(login.length == 2 && !login[0].isEmpty() ? login[0] : null);
            config.setPassword(login[login.length - 1]);
        }
        config.setLockWatchdogTimeout(redis.lease().toMillis()).setThreads(2).setNettyThreads(2);
        SingleServerConfig server = config.useSingleServer()
                .setAddress(url.getScheme() + "://" + address)
                .setDatabase(
                        url.getPath().length() > 1
                                ? Integer.parseInt(url.getPath().substring(1))
                                : 0)
                .setConnectionMinimumIdleSize(1)
                .setConnectionPoolSize(8);
        server.setConnectTimeout(TIMEOUT_MILLIS).setTimeout(TIMEOUT_MILLIS).setRetryAttempts(0);
    }

    String address() {
        return address;
    }

    synchronized RedissonClient client() {
        if (client == null) {
            client = Redisson.create(config);
        }
        return client;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.shutdown(0, TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private static URI parse(Secret url) {
        try {
            return new URI(url.reveal()).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new ConfigException(
                    "redis.url cannot be read. Write it like redis://host:6379, and percent-encode a password in it.");
        }
    }
}
