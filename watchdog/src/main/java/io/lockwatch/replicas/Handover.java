package io.lockwatch.replicas;

import io.lockwatch.support.redis.RedisConnection;
import java.util.List;
import java.util.UUID;
import org.redisson.client.RedisException;
import org.slf4j.LoggerFactory;

/** What the next leader of a metastore has to know: how much of the budget is spent, and how far the audit has come. */
public record Handover(String source, RedisConnection redis) {
    /** A sorted set of releases by Redis's clock. It adds one if given a name, and returns the ages of the last minute's. */
    private static final String SPENDINGS = """
            local time = redis.call('time')
            local now = time[1] * 1000 + math.floor(time[2] / 1000)
            redis.call('zremrangebyscore', KEYS[1], '-inf', now - 60000)
            if ARGV[1] ~= '' then
              redis.call('zadd', KEYS[1], now, ARGV[1])
              redis.call('pexpire', KEYS[1], 60000)
            end
            local ages, all = {}, redis.call('zrange', KEYS[1], 0, -1, 'withscores')
            for i = 2, #all, 2 do
              ages[i / 2] = math.max(0, now - all[i])
            end
            return ages""";

    private static final String KEEP_LATER = """
            local known = tonumber(redis.call('get', KEYS[1])) or 0
            if tonumber(ARGV[1]) > known then
              redis.call('set', KEYS[1], ARGV[1])
            end
            return known""";

    /** Runs before each delete that costs budget, so that a leader that dies in a burst leaves its count behind. */
    public void recordSpending() {
        try {
            redis.numbers(SPENDINGS, budgetKey(), UUID.randomUUID());
        } catch (RedisException e) {
            LoggerFactory.getLogger(Handover.class).debug("Redis missed a release; the lease's worker reports why");
        }
    }

    /** In milliseconds, oldest first. It throws if Redis cannot be asked. */
    public List<Long> agesOfSpendings() {
        return redis.numbers(SPENDINGS, budgetKey(), "");
    }

    /** Offers this replica's mark, and returns the one that was there. It throws if Redis cannot be asked. */
    public long exchangeAuditMark(long own) {
        return redis.number(KEEP_LATER, "lockwatch:audit:" + source, own);
    }

    private String budgetKey() {
        return "lockwatch:budget:" + source;
    }
}
