package io.lockwatch.core.board;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Learns how far stored heartbeats are off, by watching new ones arrive. A shift is the stored time minus the true
 * time, in milliseconds. It has two causes:
 *
 * <ul>
 *   <li>Before Hive 4.0, a metastore whose time zone differs from its database's stamps every heartbeat hours off.
 *   <li>Through thrift alone, this machine's clock stands in for the database's, which may be off by any amount.
 * </ul>
 */
final class ClockShifts {
    /** Every zone's offset is a multiple of this. */
    private static final long STEP = Duration.ofMinutes(15).toMillis();

    private static final long LARGEST = Duration.ofHours(26).toMillis();

    /** If a heartbeat may have arrived at any time in a longer window, two shifts could explain it. */
    private static final long LONGEST_WINDOW = Duration.ofMinutes(5).toMillis();

    /** Allows for a change that arrives late, a slow database transaction, and times rounded to the second. */
    private static final long SLACK = 10_000;

    private static final long SECOND = 1_000;
    private static final int LEARNED_LIMIT = 8;
    private static final List<Long> NONE = List.of(0L);

    /** The bounds of a shift. They are equal where only a time zone is in question. */
    private record Range(long least, long most) {
        boolean overlaps(Range other) {
            return least <= other.most && other.least <= most;
        }

        Range within(Range other) {
            return new Range(Math.max(least, other.least), Math.min(most, other.most));
        }

        /** The likeliest first. A proof of death tolerates a second of skew, so the outer two lie a second inside the bounds. */
        Stream<Long> candidates() {
            long likeliest = Math.max(least, Math.min(most, nearestZone(least + (most - least) / 2)));
            return Stream.of(likeliest, Math.min(likeliest, least + SECOND), Math.max(likeliest, most - SECOND));
        }
    }

    /** A subject's latest heartbeat. Its own shift is known if lockwatch saw it arrive. */
    private record Stamp(long heartbeat, long seenAt, Optional<Range> shift) {}

    private final Map<Subject, Stamp> stamps = new HashMap<>();

    /** Latest first. There are several if metastores differ in their zones, or summer time has begun. */
    private final Deque<Range> learned = new ArrayDeque<>();

    private final boolean readsDatabaseClock;

    /** Such a metastore also cuts its heartbeats to the second. */
    private boolean stampsInItsOwnZone;

    private long zoneOffset;

    ClockShifts(boolean readsDatabaseClock) {
        this.readsDatabaseClock = readsDatabaseClock;
    }

    synchronized void follow(Snapshot snapshot) {
        stampsInItsOwnZone = snapshot.mayBeShifted();
        zoneOffset = snapshot.zoneOffset();
    }

    synchronized boolean arePossible() {
        return stampsInItsOwnZone || !readsDatabaseClock;
    }

    synchronized boolean areKnown() {
        return !arePossible() || !learned.isEmpty();
    }

    /** Whether the shift of this very heartbeat is known. */
    synchronized boolean isCertain(Claim claim) {
        return !arePossible() || ownShift(claim).isPresent() || learned.size() == 1;
    }

    /**
     * Takes a claim that has changed within the last {@code window} milliseconds.
     *
     * @return whether its shift is a new one, which bears on every other claim
     */
    synchronized boolean observe(Claim claim, long window, long now) {
        Stamp known = stamps.get(claim.subject());
        if (known != null && known.heartbeat() == claim.heartbeat()) {
            return false;
        }
        Optional<Range> seen = window <= LONGEST_WINDOW ? measure(claim.heartbeat() - now, window) : Optional.empty();
        Optional<Range> same =
                seen.flatMap(range -> learned.stream().filter(range::overlaps).findFirst());
        Optional<Range> shift = seen.map(range -> same.map(range::within).orElse(range));
        stamps.put(claim.subject(), new Stamp(claim.heartbeat(), now, shift));
        same.ifPresent(learned::remove);
        shift.ifPresent(learned::addFirst);
        if (learned.size() > LEARNED_LIMIT) {
            learned.removeLast();
        }
        return seen.isPresent() && same.isEmpty();
    }

    synchronized void forget(Subject subject) {
        stamps.remove(subject);
    }

    /** The shifts that the claim's times may have, the likeliest first. */
    synchronized List<Long> of(Claim claim, long now) {
        if (!arePossible() || claim.heartbeat() <= 0) {
            return NONE;
        }
        Optional<Range> own = ownShift(claim);
        if (own.isPresent()) {
            return own.get().candidates().distinct().toList();
        }
        return (learned.isEmpty()
                        ? guesses(claim.heartbeat() - now)
                        : learned.stream().flatMap(Range::candidates))
                .distinct()
                .sorted(Comparator.comparing(shift -> claim.heartbeat() - shift > now + SLACK))
                .toList();
    }

    /** The latest true time of a heartbeat that was rounded down: the end of its second, or when lockwatch first saw it. */
    synchronized long latestTimeOf(Claim claim, long heartbeat) {
        if (!stampsInItsOwnZone || claim.heartbeat() % SECOND != 0) {
            return heartbeat;
        }
        Stamp stamp = stamps.get(claim.subject());
        return Math.max(heartbeat, Math.min(heartbeat + SECOND - 1, stamp == null ? Long.MAX_VALUE : stamp.seenAt()));
    }

    private Optional<Range> ownShift(Claim claim) {
        return Optional.ofNullable(stamps.get(claim.subject())).flatMap(Stamp::shift);
    }

    /** {@code ahead} is how far the stored heartbeat lies ahead of now. It arrived within the window before now. */
    private Optional<Range> measure(long ahead, long window) {
        if (Math.abs(ahead) > LARGEST + SLACK) {
            return Optional.empty();
        }
        if (!readsDatabaseClock) {
            // The second is for a heartbeat that was cut to one, or that took a while to be committed.
            return Optional.of(new Range(ahead, ahead + window + SECOND));
        }
        long zone = nearestZone(ahead);
        long age = zone - ahead;
        return age >= -SLACK && age <= window + SLACK ? Optional.of(new Range(zone, zone)) : Optional.empty();
    }

    /** While no shift is known, even a heartbeat that looks hours old may have just been sent. */
    private Stream<Long> guesses(long ahead) {
        long ifFresh = readsDatabaseClock ? -Math.floorDiv(SLACK - ahead, STEP) * STEP : ahead;
        return Stream.of(0L, zoneOffset, -zoneOffset, Math.max(-LARGEST, ifFresh));
    }

    private static long nearestZone(long shift) {
        return Math.round((double) shift / STEP) * STEP;
    }
}
