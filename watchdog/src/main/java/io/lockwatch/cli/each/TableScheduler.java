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
 * Hands out the free tables in their order. All blocked tables are waited for at the same time, and while the free ones
 * are worked on, so any number of zombies adds one {@code --wait} at most. Not thread-safe.
 */
public final class TableScheduler {
    private final Map<String, Pending> pending = new LinkedHashMap<>();
    private final List<String> done = new ArrayList<>();
    private final List<TableOutcomes.Failed> failed = new ArrayList<>();
    private final long wait;
    private final int slots;
    private final Ticker ticker;
    private int running;
    private long lastUpdate;
    private boolean idledSinceUpdate;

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
     * Takes a fresh read of the locks. The time since the last read counts towards a table's wait if the run stood
     * idle, or if the same lock still blocks it. A busy table that happens to be locked at both reads, by different
     * commits, has not been waited for.
     */
    public void update(Function<String, Optional<Lock>> blockerOf) {
        long now = ticker.millis();
        pending.forEach((table, state) -> {
            Lock before = state.blocker;
            Lock after = blockerOf.apply(table).orElse(null);
            if (before != null
                    && (idledSinceUpdate || (after != null && after.id().equals(before.id())))) {
                state.waited += now - lastUpdate;
            }
            state.blocker = after;
        });
        lastUpdate = now;
        idledSinceUpdate = false;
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
            idledSinceUpdate = true;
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

    /** The longest wait that any blocked table had left at the last update. */
    public long waitLeft() {
        return pending.values().stream()
                .filter(state -> state.blocker != null)
                .mapToLong(state -> wait - state.waited)
                .reduce(0, Math::max);
    }

    /** A table whose wait is used up is not given up while any other work goes on: it may yet come free, at no cost. */
    public boolean isOver() {
        return running == 0 && pending.values().stream().allMatch(state -> state.blocker != null) && waitLeft() == 0;
    }

    public TableOutcomes outcomes() {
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
