package io.lockwatch.redis;

import io.lockwatch.core.release.Role;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.threads.Chore;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.redisson.api.RFencedLock;
import org.redisson.client.RedisException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One metastore's lease. A Redisson lock belongs to a thread, so one worker takes, checks and returns it. The lease
 * keeps replicas from doubling work and reports; the safety of a release does not rest on it.
 */
public final class Lease implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final long WAIT_MILLIS = 1_000;

    /** What Redis last said, and the tick until which that holds. */
    private record Standing(Role role, long until) {}

    private final String source;
    private final RedisConnection redis;
    private final Duration checkInterval;
    private final Ticker ticker;
    private volatile Standing standing = new Standing(Role.FOLLOWER, Ticker.NEVER);
    private Runnable listener = () -> {};
    private boolean askedBefore;

    public Lease(String source, RedisConnection redis, Duration length, Ticker ticker) {
        this.source = source;
        this.redis = redis;
        this.checkInterval = length.dividedBy(6);
        this.ticker = ticker;
    }

    /** Set it before the first round. */
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    /** A leader that was frozen past its lease stops leading before it hears from Redis. */
    public Role role() {
        Standing known = standing;
        return ticker.millis() < known.until() ? known.role() : Role.UNSURE;
    }

    @Override
    public Duration round() {
        try {
            RFencedLock lock = lock();
            // Taking it again would raise its hold count. Without a lease time, Redisson renews it.
            boolean leads = confirm(lock)
                    || (lock.tryLockAndGetToken(askedBefore ? WAIT_MILLIS : 0, TimeUnit.MILLISECONDS) != null
                            && confirm(lock));
            if (!leads) {
                become(new Standing(Role.FOLLOWER, Ticker.NEVER), "another replica holds the lease");
            }
            return leads ? checkInterval : Duration.ZERO;
        } catch (RedisException e) {
            become(
                    new Standing(Role.UNSURE, Ticker.NEVER),
                    "Redis at " + redis.address() + " cannot be asked for the lease ("
                            + e.getClass().getSimpleName() + "), so nothing is released. Check redis.url");
            return RETRY;
        } finally {
            askedBefore = true;
        }
    }

    @Override
    public void finish() {
        boolean led = role() == Role.LEADER;
        standing = new Standing(Role.FOLLOWER, Ticker.NEVER);
        try {
            if (led) {
                lock().unlock();
            }
        } catch (RedisException | IllegalMonitorStateException e) {
            LOG.warn("{}: the lease could not be returned; it will expire", source);
        }
    }

    private boolean confirm(RFencedLock lock) {
        long askedAt = ticker.millis();
        long remaining = lock.remainTimeToLive();
        boolean held = remaining > 0 && lock.isHeldByCurrentThread();
        if (held) {
            become(new Standing(Role.LEADER, askedAt + remaining), "this replica holds the lease");
        } else if (standing.role() == Role.LEADER) {
            become(new Standing(Role.FOLLOWER, Ticker.NEVER), "this replica has lost the lease");
        }
        return held;
    }

    private RFencedLock lock() {
        return redis.client().getFencedLock("lockwatch:lease:" + source);
    }

    private void become(Standing next, String news) {
        boolean changed = !askedBefore || next.role() != role();
        standing = next;
        if (changed) {
            LOG.atLevel(next.role() == Role.UNSURE ? Level.WARN : Level.INFO).log("{}: {}", source, news);
            listener.run();
        }
    }
}
