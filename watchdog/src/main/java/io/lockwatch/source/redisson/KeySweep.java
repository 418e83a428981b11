package io.lockwatch.source.redisson;

import io.lockwatch.config.RedissonSettings;
import io.lockwatch.core.time.Ticker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.redisson.connection.MasterSlaveEntry;

/** Goes through all keys of every master for each pattern, a little at a time, and then starts again. */
final class KeySweep {
    /** Redis serves nobody else during one step. */
    private static final int KEYS_PER_STEP = 250;
    /** A slice does not make up for more time than this, and holds its watcher up for no longer than a quarter of it. */
    private static final long LONGEST_SLICE = 1_000;

    private record Leg(MasterSlaveEntry master, String pattern) {}

    private final LockScripts scripts;
    private final RedissonSettings settings;
    private final Ticker ticker;
    private final Consumer<String> found;
    private final Deque<Leg> legs = new ArrayDeque<>();
    private String cursor = "0";
    /** The tick up to which the rate has been used. */
    private double paidUntil = -Double.MAX_VALUE;

    KeySweep(LockScripts scripts, RedissonSettings settings, Ticker ticker, Consumer<String> found) {
        this.scripts = scripts;
        this.settings = settings;
        this.ticker = ticker;
        this.found = found;
    }

    /** Goes on as far as the rate allows, but not into a second sweep. Returns whether one has ended. */
    boolean slice() {
        long start = ticker.millis();
        paidUntil = Math.max(paidUntil, (double) (start - LONGEST_SLICE));
        while (paidUntil < ticker.millis() && ticker.millis() - start < LONGEST_SLICE / 4) {
            if (step()) {
                return true;
            }
        }
        return false;
    }

    void whole() {
        while (!slice()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    /** A cursor is worth nothing on another master. */
    void restart() {
        legs.clear();
        cursor = "0";
    }

    private boolean step() {
        if (legs.isEmpty()) {
            scripts.masters()
                    .forEach(master -> settings.patterns().forEach(pattern -> legs.add(new Leg(master, pattern))));
        }
        Leg leg = legs.getFirst();
        paidUntil += 1_000.0 * KEYS_PER_STEP / settings.scanRate();
        LockScripts.Step step = scripts.find(leg.master(), cursor, leg.pattern(), KEYS_PER_STEP);
        step.locks().forEach(found);
        cursor = step.cursor();
        if (cursor.equals("0")) {
            legs.removeFirst();
        }
        return legs.isEmpty();
    }
}
