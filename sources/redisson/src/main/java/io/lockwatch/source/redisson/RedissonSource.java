package io.lockwatch.source.redisson;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Event;
import io.lockwatch.plugin.redis.RedisConnection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.redisson.client.RedisException;

/** One application's locks in Redis. A sweep finds them, and those that have been found are read at every poll. */
public final class RedissonSource implements Source {
    private static final int LOCK_LIMIT = 10_000;
    /** A key goes into events and pages whole. */
    private static final int KEY_LIMIT = 1_000;

    private final RedisConnection connection;
    private final LockScripts scripts;
    private final KeySweep sweep;
    private final KeyTracker tracker = new KeyTracker();
    private final Shares shares = new Shares();
    private final Ticker ticker;
    private final boolean wholeSweeps;

    /** With {@code wholeSweeps}, each read of all goes through all keys, however long that takes. */
    public RedissonSource(RedissonSettings settings, Ticker ticker, boolean wholeSweeps) {
        this.ticker = ticker;
        this.wholeSweeps = wholeSweeps;
        connection = new RedisConnection(settings.server());
        scripts = new LockScripts(connection);
        sweep = new KeySweep(scripts, settings, ticker, key -> {
            if (!key.startsWith("lockwatch:") && key.length() <= KEY_LIMIT && tracker.size() <= LOCK_LIMIT) {
                tracker.add(key);
            }
        });
    }

    @Override
    public Judge judge(Policy policy) {
        return new RedissonJudge(policy);
    }

    @Override
    public boolean reportsItsClock() {
        return true;
    }

    @Override
    public Snapshot readAll() throws SourceException {
        Snapshot snapshot = asking(() -> {
            if (wholeSweeps) {
                sweep.whole();
            } else {
                sweep.slice();
            }
            return snapshot(tracker.keys());
        });
        if (snapshot.standalone().size() > LOCK_LIMIT) {
            throw new SourceException(
                    SourceException.Kind.MISCONFIGURED,
                    "Redis at " + connection.address() + " holds more than " + LOCK_LIMIT
                            + " locks, which is lockwatch's limit. Narrow the patterns.");
        }
        return snapshot;
    }

    @Override
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        return asking(() -> snapshot(subjects.stream()
                .flatMap(subject -> tracker.keyOf(subject).or(() -> shares.keyOf(subject)).stream())
                .distinct()
                .toList()));
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        return new ReleaseMethod.Possible(() -> deleteIfUnchanged((RedissonClaim) judged), true);
    }

    @Override
    public void recall(Event event) {
        tracker.recall(event);
    }

    @Override
    public void checkAccess(boolean release) throws SourceException {
        asking(scripts::state);
    }

    @Override
    public void close() {
        connection.close();
    }

    /** Whether Redis has that key, of whatever type. */
    boolean has(String key) throws SourceException {
        return asking(() -> connection.number("return redis.call('exists', KEYS[1])", key)) == 1;
    }

    /** One script compares the holder, deletes the key and wakes the waiters. */
    private boolean deleteIfUnchanged(RedissonClaim judged) throws SourceException {
        boolean released = asking(() -> scripts.release(judged.lock().latest(), judged.isShare()));
        if (released && !judged.isShare()) {
            tracker.released(judged.lock().key());
        }
        return released;
    }

    private Snapshot snapshot(List<String> keys) {
        List<KeySighting> sightings = scripts.look(keys);
        List<String> clients = sightings.stream()
                .flatMap(sighting -> sighting.clients().stream())
                .distinct()
                .toList();
        Iterator<Optional<Announcement>> told = scripts.announcements(clients).iterator();
        Map<String, Announcement> announced = new HashMap<>();
        clients.forEach(client -> told.next().ifPresent(announcement -> announced.put(client, announcement)));
        List<KeyLock> seen = sightings.stream()
                .flatMap(sighting -> tracker.see(sighting, sighting.client().map(announced::get)).stream())
                .toList();
        List<RedissonClaim> locks = Stream.concat(
                        seen.stream().map(lock -> new RedissonClaim(lock, tracker.cycleThrough(lock), false)),
                        sightings.stream().flatMap(sighting -> shares.see(sighting, announced).stream()))
                .toList();

        long askedAt = ticker.millis();
        LockScripts.State state = scripts.state();
        return Snapshot.ofStandalone(
                locks, new ClockSample(state.nowMillis(), askedAt, ticker.millis()), state.isReplica());
    }

    private <T> T asking(Supplier<T> calls) throws SourceException {
        try {
            return calls.get();
        } catch (RedisException | CompletionException e) {
            sweep.restart();
            throw connection.explain(e);
        }
    }
}
