package io.lockwatch.cli.each;

import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Lock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the free tables in their order. The blocked ones wait side by side, and while the others are worked on, so
 * that any number of zombies costs one wait at most. One thread uses it.
 */
public final class TableScheduler {
    private final Map<String, Pending> pending = new LinkedHashMap<>();
    private final List<String> done = new ArrayList<>();
    private final List<TableOutcomes.Failed> failed = new ArrayList<>();
    private final long wait;
    private final int slots;
    private final Ticker ticker;
    private int running;
    private long lastLook;
    private boolean idledSinceLook;

    private static final class Pending {
        private @Nullable Lock blocker;
        private long waited;
    }

    public TableScheduler(List<String> tables, Duration wait, int slots, Ticker ticker) {
        tables.forEach(table -> pending.put(table, new Pending()));
        this.wait = wait.toMillis();
        this.slots = slots;
        this.ticker = ticker;
    }

    /**
     * Takes in a look at the locks. The time since the last one counts against a table if the run stood idle, or if the
     * same lock is still there. A busy table that is caught under two different commits has not been waited for.
     */
    public void see(Function<String, Optional<Lock>> blockerOf) {
        long now = ticker.millis();
        pending.forEach((table, state) -> {
            Lock before = state.blocker;
            Lock after = blockerOf.apply(table).orElse(null);
            if (before != null
                    && (idledSinceLook || (after != null && after.id().equals(before.id())))) {
                state.waited += now - lastLook;
            }
            state.blocker = after;
        });
        lastLook = now;
        idledSinceLook = false;
    }

    /** Whether a table could be started, if one were free. */
    public boolean hasRoom() {
        return running < slots && !pending.isEmpty();
    }

    /** The next table to start. It counts as running from now on. */
    public Optional<String> next() {
        if (!hasRoom()) {
            return Optional.empty();
        }
        Optional<String> free = pending.entrySet().stream()
                .filter(entry -> entry.getValue().blocker == null)
                .map(Map.Entry::getKey)
                .findFirst();
        if (free.isPresent()) {
            pending.remove(free.get());
            running++;
        } else {
            idledSinceLook = true;
        }
        return free;
    }

    public void end(String table, Optional<TableOutcomes.Failed> failure) {
        running--;
        failure.ifPresentOrElse(failed::add, () -> done.add(table));
    }

    public int running() {
        return running;
    }

    /** The most that any blocked table had left of its wait, at the last look. */
    public long waitLeft() {
        return pending.values().stream()
                .filter(state -> state.blocker != null)
                .mapToLong(state -> wait - state.waited)
                .reduce(0, Math::max);
    }

    /** A table whose wait is used up keeps its chance while anything else goes on, since that costs no time. */
    public boolean isOver() {
        return running == 0 && pending.values().stream().allMatch(state -> state.blocker != null) && waitLeft() == 0;
    }

    public TableOutcomes tally() {
        List<TableOutcomes.Blocked> blocked = new ArrayList<>();
        List<String> notRun = new ArrayList<>();
        pending.forEach((table, state) -> {
            if (state.blocker == null) {
                notRun.add(table);
            } else {
                blocked.add(new TableOutcomes.Blocked(table, state.blocker));
            }
        });
        return new TableOutcomes(List.copyOf(done), blocked, List.copyOf(failed), notRun);
    }
}
