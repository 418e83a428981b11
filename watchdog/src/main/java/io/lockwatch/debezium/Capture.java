package io.lockwatch.debezium;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.commits.SwapBatch;
import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.events.text.Printable;
import io.lockwatch.mysql.BinlogCheck;
import io.lockwatch.mysql.MySqlMetastore;
import io.lockwatch.threads.Chore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a binlog stream running while this replica leads and the database allows one. */
public final class Capture implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

    /** How long a new stream may take to reach the watcher before the status says that it has not. */
    private static final long GRACE = 20_000;

    private static final String NO_GRANTS =
            "Lost commits are not looked for. GRANT SELECT on TABLE_PARAMS, TBLS and DBS.";

    private final MetastoreSettings metastore;
    private final Supplier<Role> role;
    private final Consumer<ChangeBatch> sink;
    private final Optional<Consumer<SwapBatch>> audit;
    private final Ticker ticker;
    private @Nullable BinlogStream stream;
    private Duration retry = FIRST_RETRY;
    private volatile Optional<String> obstacle = Optional.empty();
    private volatile long startedAt;
    private volatile boolean lacksGrants;
    private long grantsCheckedAt;

    /** Captures locks and transactions only. */
    public Capture(MetastoreSettings metastore, Supplier<Role> role, Consumer<ChangeBatch> sink, Ticker ticker) {
        this(metastore, role, sink, Optional.empty(), ticker);
    }

    public Capture(
            MetastoreSettings metastore,
            Supplier<Role> role,
            Consumer<ChangeBatch> sink,
            Optional<Consumer<SwapBatch>> audit,
            Ticker ticker) {
        this.audit = audit;
        this.metastore = metastore;
        this.role = role;
        this.sink = sink;
        this.ticker = ticker;
        startedAt = ticker.millis();
    }

    /** Given that no changes arrive: why not. Empty while the stream is only starting. */
    public Optional<String> whyNothingArrives() {
        return obstacle.or(() -> ticker.millis() - startedAt > GRACE
                ? Optional.of("The change stream does not arrive in time. Check Kafka, and this machine's clock.")
                : Optional.empty());
    }

    /** Given that the audit hears nothing: why not. */
    public String whyNothingIsAudited() {
        return obstacle.orElse(lacksGrants ? NO_GRANTS : "The binlog stream is starting, or has fallen silent.");
    }

    @Override
    public Duration round() {
        if (role.get() != Role.LEADER) {
            finish();
            obstacle = Optional.of("Only the replica that holds the lease streams changes.");
            return CHECK_INTERVAL;
        }
        if (stream == null) {
            return start();
        }
        if (stream.hasFlowed()) {
            retry = FIRST_RETRY;
        }
        Optional<String> failure = stream.failure();
        if (failure.isEmpty()) {
            if (lacksGrants && ticker.millis() - grantsCheckedAt > LONGEST_RETRY.toMillis() && hasGotGrants()) {
                finish();
            }
            return CHECK_INTERVAL;
        }
        finish();
        return giveUpForNow("The binlog stream ended, and will be started again: " + failure.get());
    }

    @Override
    public void finish() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }

    private Duration start() {
        try {
            Optional<String> found = BinlogCheck.obstacle(metastore.database());
            if (found.isPresent()) {
                return giveUpForNow(found.get());
            }
            lacksGrants = audit.isPresent() && !mayReadTables();
        } catch (MetastoreException e) {
            retry = FIRST_RETRY;
            return giveUpForNow(e.getMessage());
        }
        startedAt = ticker.millis();
        obstacle = Optional.empty();
        stream = new BinlogStream(
                metastore.name(), metastore.database(), sink, audit.filter(wanted -> !lacksGrants), ticker);
        LOG.info("{}: streaming the binlog", metastore.name());
        if (lacksGrants) {
            LOG.warn("{}: {}", metastore.name(), NO_GRANTS);
        }
        return CHECK_INTERVAL;
    }

    /** Debezium would start without a table that it may not read, and fail at its first change. */
    private boolean mayReadTables() throws MetastoreException {
        grantsCheckedAt = ticker.millis();
        try (MySqlMetastore database = new MySqlMetastore(metastore.database(), ticker)) {
            return database.mayReadTables();
        }
    }

    private boolean hasGotGrants() {
        try {
            return mayReadTables();
        } catch (MetastoreException e) {
            return false;
        }
    }

    private Duration giveUpForNow(String reason) {
        if (!obstacle.equals(Optional.of(reason))) {
            LOG.warn("{}: polling instead of streaming. {}", metastore.name(), Printable.of(reason));
        }
        obstacle = Optional.of(reason);
        Duration pause = retry;
        retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
        return pause;
    }
}
