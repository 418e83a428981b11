package io.lockwatch.source.redisson;

import io.lockwatch.core.World;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Event;
import io.lockwatch.events.RedissonLock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A world whose source is a Redis with one key. */
final class RedisWorld extends World {
    Supplier<KeySighting> key;
    KeyTracker keys = new KeyTracker();
    String announcement = "";

    @Override
    public Judge judge(Policy policy) {
        return new RedissonJudge(policy);
    }

    @Override
    public Snapshot readAll() {
        KeySighting look = key.get();
        keys.add(look.key());
        return Snapshot.ofStandalone(
                keys
                        .see(look, Announcement.parse(announcement))
                        .map(lock -> new RedissonClaim(lock, List.of(), false))
                        .stream()
                        .toList(),
                new ClockSample(now(), millis(), millis()),
                false);
    }

    @Override
    public Snapshot read(Set<Subject> subjects) {
        return readAll();
    }

    @Override
    public Optional<RangeReader> rangeReader() {
        return Optional.empty();
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        return new ReleaseMethod.Possible(
                () -> delete(RedissonClaim.lockOf(judged).latest()), true);
    }

    @Override
    public void recall(Event event) {
        keys.recall(event);
    }

    /** It compares what the real script compares. */
    private boolean delete(KeySighting judged) throws SourceException {
        beforeDelete.run();
        KeySighting now = key.get();
        boolean unchanged =
                now.holders().equals(judged.holders()) && now.token().equals(judged.token());
        if (unchanged) {
            key = () -> new KeySighting(
                    judged.key(), now(), RedissonLock.Kind.PLAIN, List.of(), "", Ticker.NEVER, 0, List.of());
            keys.released(judged.key());
            onDelete.accept(0);
        }
        if (loseDeleteReply) {
            throw new SourceException(SourceException.Kind.UNREACHABLE, "No reply.");
        }
        return unchanged;
    }
}
