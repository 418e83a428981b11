package io.lockwatch.replicas;

import io.lockwatch.core.release.Role;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.support.RepeatingTask;
import io.lockwatch.support.redis.RedisConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.redisson.api.RFencedLock;
import org.redisson.client.RedisException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One metastore's lease. A Redisson lock belongs to a thread, so one worker takes, renews and returns it. The lease
 * keeps replicas from doubling work and reports; the safety of a release does not rest on it.
 */
public final class Lease implements RepeatingTask {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration ROUND = Duration.ofSeconds(1);
    /** Redisson's own renewal would go on for as long as the JVM lives, whatever became of the work. */
    private static final String RENEW =
            "return redis.call('hexists', KEYS[1], ARGV[1]) == 1 and redis.call('pexpire', KEYS[1], ARGV[2]) or 0";

    /** Whether this replica can do a leader's work for the metastore. */
    public enum Fitness {
        FIT,
        /** It cannot see or cannot journal. It leads only for want of a better replica. */
        SICK,
        /** Its watcher makes no progress. */
        STUCK
    }

    /** What Redis last said, and the tick until which that holds. */
    private record Standing(Role role, long until) {}

    private final String source;
    private final RedisConnection redis;
    private final HeldLeases held;
    private final Duration length;
    private final Ticker ticker;
    private final Standbys standbys;
    private volatile Standing standing = new Standing(Role.FOLLOWER, Ticker.NEVER);
    private Runnable listener = () -> {};
    private Runnable catchUp = () -> {};
    private Supplier<Fitness> fitness = () -> Fitness.FIT;
    private boolean askedBefore;
    private boolean wasFree;
    private long fitAt;

    public Lease(String source, RedisConnection redis, HeldLeases held, Duration length, Ticker ticker) {
        this.source = source;
        this.redis = redis;
        this.held = held;
        this.length = length;
        this.ticker = ticker;
        standbys = new Standbys(source, redis);
        fitAt = ticker.millis();
    }

    /** Set it before the first round. */
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    /**
     * Set these before the first round.
     *
     * @param newCatchUp learns from Redis what earlier leaders did. It runs in every round, before this replica leads.
     */
    public void dependOn(Supplier<Fitness> newFitness, Runnable newCatchUp) {
        fitness = newFitness;
        catchUp = newCatchUp;
    }

    /** A leader that was frozen past its lease stops leading before it hears from Redis. */
    public Role role() {
        Standing known = standing;
        return ticker.millis() < known.until() ? known.role() : Role.UNSURE;
    }

    @Override
    public Duration round() {
        try {
            Fitness now = fitness.get();
            fitAt = now == Fitness.FIT ? ticker.millis() : fitAt;
            long askedAt = ticker.millis();
            String holder =
                    redis.client().getId() + ":" + Thread.currentThread().getId();
            return redis.number(RENEW, key(), holder, length.toMillis()) == 1
                    ? keepOrYield(now, askedAt)
                    : contend(now);
        } catch (RedisException e) {
            become(
                    Role.UNSURE,
                    Ticker.NEVER,
                    "Redis at " + redis.address() + " cannot be asked for the lease ("
                            + e.getClass().getSimpleName() + "), so nothing is released. Check redis.url");
            return ROUND;
        } finally {
            askedBefore = true;
        }
    }

    @Override
    public void finish() {
        boolean led = role() == Role.LEADER;
        standing = new Standing(Role.FOLLOWER, Ticker.NEVER);
        try {
            // The stop may have cut a call short, so Redis is asked even if this replica is in doubt.
            if (redis.isOpen()) {
                standbys.exchange(OptionalInt.empty());
                if (lock().isHeldByCurrentThread()) {
                    lock().unlock();
                }
            }
        } catch (RedisException | IllegalMonitorStateException e) {
            LOG.atLevel(led ? Level.WARN : Level.DEBUG)
                    .log("{}: the lease could not be returned; it will expire", source);
        }
    }

    private Duration keepOrYield(Fitness now, long renewedAt) {
        Optional<String> reason = reasonToYield(now, standbys.exchange(OptionalInt.empty()));
        if (reason.isEmpty()) {
            return lead(renewedAt);
        }
        become(Role.FOLLOWER, Ticker.NEVER, "this replica gives the lease up, because " + reason.get());
        try {
            lock().unlock();
        } catch (IllegalMonitorStateException e) {
            LOG.debug("{}: the lease had run out already", source);
        }
        return ROUND;
    }

    private Optional<String> reasonToYield(Fitness now, OptionalInt lightestStandby) {
        if (now == Fitness.STUCK) {
            return Optional.of("its watcher makes no progress");
        }
        if (lightestStandby.isEmpty()) {
            return Optional.empty();
        }
        if (ticker.millis() - fitAt > length.toMillis()) {
            return Optional.of("it has a problem that another replica does not have");
        }
        return Optional.of("another replica holds fewer")
                .filter(balance -> held.shed(source, lightestStandby.getAsInt(), ticker.millis()));
    }

    private Duration contend(Fitness now) {
        if (standing.role() == Role.LEADER) {
            become(Role.FOLLOWER, Ticker.NEVER, "this replica has lost the lease");
        }
        catchUp.run();
        int load = held.count();
        OptionalInt lightestStandby =
                standbys.exchange(now == Fitness.FIT ? OptionalInt.of(load) : OptionalInt.empty());
        boolean first = now == Fitness.FIT && load <= lightestStandby.orElse(load);
        if (askedBefore && !first) {
            // Others go first. If the lease is free in two rounds running, none of them wants it.
            boolean free = !lock().isLocked();
            boolean unwanted = free && wasFree;
            wasFree = free;
            if (!unwanted || now == Fitness.STUCK) {
                become(
                        unwanted ? Role.UNSURE : Role.FOLLOWER,
                        Ticker.NEVER,
                        unwanted ? "no replica holds the lease" : "another replica holds the lease");
                return ROUND;
            }
        }
        wasFree = false;
        long askedAt = ticker.millis();
        if (lock().tryLockAndGetToken(
                                askedBefore ? Math.min(ROUND.toMillis(), length.toMillis() / 2) : 0,
                                length.toMillis(),
                                TimeUnit.MILLISECONDS)
                != null) {
            return lead(askedAt);
        }
        become(Role.FOLLOWER, Ticker.NEVER, "another replica holds the lease");
        return Duration.ZERO;
    }

    private Duration lead(long since) {
        catchUp.run();
        become(Role.LEADER, since + length.toMillis(), "this replica holds the lease");
        return Collections.min(List.of(ROUND, length.dividedBy(6)));
    }

    private String key() {
        return "lockwatch:lease:" + source;
    }

    private RFencedLock lock() {
        return redis.client().getFencedLock(key());
    }

    private void become(Role role, long until, String news) {
        boolean changed = !askedBefore || role != role();
        standing = new Standing(role, until);
        held.set(source, role == Role.LEADER);
        if (changed) {
            LOG.atLevel(role == Role.UNSURE ? Level.WARN : Level.INFO).log("{}: {}", source, news);
            listener.run();
        }
    }
}
