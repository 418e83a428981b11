package io.lockwatch.core.time;

import java.util.ArrayDeque;
import java.util.Deque;

/** The stretches of time, in ticks, that do not count as silence. */
final class Outages {
    private static final int LIMIT = 64;

    private record Stretch(long from, long to) {
        long overlap(long start, long end) {
            return Math.max(0, Math.min(to, end) - Math.max(from, start));
        }
    }

    private final Deque<Stretch> past = new ArrayDeque<>();
    private long ongoingSince = Ticker.NEVER;

    void begin(long since) {
        ongoingSince = Math.min(ongoingSince, since);
    }

    void end(long now) {
        if (isOngoing()) {
            add(ongoingSince, now);
            ongoingSince = Ticker.NEVER;
        }
    }

    boolean isOngoing() {
        return ongoingSince != Ticker.NEVER;
    }

    void add(long from, long to) {
        past.addLast(new Stretch(from, to));
        if (past.size() > LIMIT) {
            // Joining the two oldest errs on the side of less silence; forgetting one would not.
            Stretch first = past.removeFirst();
            Stretch second = past.removeFirst();
            long length = first.to() - first.from() + second.to() - second.from();
            past.addFirst(new Stretch(Math.min(first.from(), second.to() - length), second.to()));
        }
    }

    long between(long from, long to) {
        long total = isOngoing() ? new Stretch(ongoingSince, to).overlap(from, to) : 0;
        for (Stretch stretch : past) {
            total += stretch.overlap(from, to);
        }
        return total;
    }
}
