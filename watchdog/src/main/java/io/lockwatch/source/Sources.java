package io.lockwatch.source;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.RedissonSettings;
import io.lockwatch.config.SourceSettings;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.source.hive.HiveSource;
import io.lockwatch.source.redisson.RedissonSource;
import java.util.Optional;

/** Picks a source's adapter. A new kind of source is added here. */
public final class Sources {
    private Sources() {}

    /** For a command that reads once: that read finds all there is. */
    public static Source forOneLook(SourceSettings source, Ticker ticker) {
        return open(source, ticker, true);
    }

    /** For the service: a read takes a bounded time, and may leave locks for a later one to find. */
    public static Source forWatching(SourceSettings source, Ticker ticker) {
        return open(source, ticker, false);
    }

    /** A source of Redisson's locks remembers what it has seen, so there cannot be a second. */
    public static SourcePool poolAround(Source own, SourceSettings source, Ticker ticker) {
        return new SourcePool(
                source.name(),
                own,
                source instanceof MetastoreSettings metastore
                        ? Optional.of(() -> new HiveSource(metastore, ticker))
                        : Optional.empty());
    }

    private static Source open(SourceSettings source, Ticker ticker, boolean whole) {
        return source instanceof RedissonSettings redisson
                ? new RedissonSource(redisson, ticker, whole)
                : new HiveSource((MetastoreSettings) source, ticker);
    }
}
