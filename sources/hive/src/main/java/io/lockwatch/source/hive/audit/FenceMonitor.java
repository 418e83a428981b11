package io.lockwatch.source.hive.audit;

import io.lockwatch.core.release.Journal;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.plugin.FenceState;
import io.lockwatch.plugin.FenceState.Kind;
import io.lockwatch.plugin.support.RepeatingTask;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at one metastore's fence again and again, and journals when it breaks, changes or refuses a swap. */
public final class FenceMonitor implements RepeatingTask {
    private static final Logger LOG = LoggerFactory.getLogger(FenceMonitor.class);

    /** A fence that breaks can fail every commit, so an installed one is looked at often. */
    private static final Duration WHILE_INSTALLED = Duration.ofSeconds(4);

    private static final Duration WHILE_ABSENT = Duration.ofSeconds(10);

    /** An installation replaces the triggers one by one, so a new state counts only when a second look shows it too. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

    private final String source;
    private final JdbcMetastore database;
    private final Journal journal;
    private final BooleanSupplier leads;

    private volatile FenceState fence = FenceState.without(Kind.ABSENT, "The fence has not been looked at yet.");
    private volatile boolean seesCommitsInFlight = true;
    private final AtomicLong refusedSinceStart = new AtomicLong();
    private Kind reported = Kind.ABSENT;
    private @Nullable List<String> reportedExemptions;
    private @Nullable Long reportedRefusals;
    private boolean reportedStuckExemption;

    public FenceMonitor(MetastoreSettings metastore, Journal journal, BooleanSupplier leads, Ticker ticker) {
        this.journal = journal;
        this.leads = leads;
        source = metastore.name();
        database = Databases.open(metastore, ticker);
    }

    public FenceState fence() {
        return fence;
    }

    public boolean seesCommitsInFlight() {
        return seesCommitsInFlight;
    }

    /** Unlike the database's own counter, this one never goes back. */
    public long refusedSinceStart() {
        return refusedSinceStart.get();
    }

    /** Takes the journal's earlier events in order, so that what changed while lockwatch was down is reported too. */
    public void recall(Event event) {
        if (event.showsFenceState() && event.data().source().equals(source)) {
            reported = event.is(EventType.FENCE_BROKEN)
                    ? Kind.BROKEN
                    : event.is(EventType.FENCE_PROVEN) ? Kind.PROVEN : Kind.ABSENT;
        }
    }

    @Override
    public Duration round() {
        try {
            Kind before = fence.state();
            fence = database.inspector().fence();
            lookForCommitsInFlight();
            if (fence.state() != before) {
                return SECOND_LOOK;
            }
            reportState();
            reportExemptions();
            reportRefusals();
            endExemptions();
        } catch (SourceException | IOException e) {
            LOG.debug("The fence cannot be read or reported; the watcher says why", e);
        }
        return fence.state() == Kind.ABSENT ? WHILE_ABSENT : WHILE_INSTALLED;
    }

    @Override
    public void finish() {
        database.close();
    }

    private void reportState() throws IOException {
        Kind now = fence.state();
        if (now == reported) {
            return;
        }
        // Every replica reports a broken fence and its end, so that the page does not depend on who leads.
        if (now == Kind.BROKEN || reported == Kind.BROKEN || leads.getAsBoolean()) {
            if (now == Kind.BROKEN) {
                append(EventType.FENCE_BROKEN, fence.detail());
            } else if (now == Kind.PROVEN) {
                append(EventType.FENCE_PROVEN, fence.detail());
            } else if (reported == Kind.PROVEN || reported == Kind.BROKEN) {
                append(EventType.FENCE_CHANGED, "lockwatch no longer relies on the fence. " + fence.detail());
            }
        }
        reported = now;
    }

    private void reportExemptions() throws IOException {
        List<String> before = reportedExemptions;
        if (before != null
                && fence.state() == Kind.PROVEN
                && leads.getAsBoolean()
                && !before.containsAll(fence.exempt())) {
            List<String> added = fence.exempt().stream()
                    .filter(table -> !before.contains(table))
                    .limit(10)
                    .toList();
            append(
                    EventType.FENCE_EXEMPTED,
                    "The fence no longer checks the commits of " + String.join(", ", added) + ".");
        }
        reportedExemptions = fence.state() == Kind.PROVEN ? fence.exempt() : null;
    }

    /** Every replica does, since that only fences a table again. */
    private void endExemptions() throws SourceException, IOException {
        boolean stuck = !fence.exemptUntil().isEmpty() && !database.endExemptionsThatHaveRunOut();
        if (stuck && !reportedStuckExemption && leads.getAsBoolean()) {
            append(
                    EventType.FENCE_EXEMPTED,
                    "An exemption from the fence has run out, and lockwatch may not end it. Grant it DELETE on"
                            + " LOCKWATCH_FENCE_EXEMPTIONS, or end the exemption with 'lockwatch fence exempt DB.TABLE --undo'.");
        }
        reportedStuckExemption = stuck;
    }

    private void reportRefusals() throws IOException {
        Long total = fence.refused();
        long added = total == null || reportedRefusals == null ? 0 : total - reportedRefusals;
        if (added > 0 && leads.getAsBoolean()) {
            append(
                    EventType.FENCE_REFUSED,
                    "The fence has refused " + added + (added == 1 ? " stale swap." : " stale swaps."));
        }
        refusedSinceStart.addAndGet(Math.max(0, added));
        reportedRefusals = total;
    }

    private void lookForCommitsInFlight() throws SourceException {
        boolean sees = database.inspector().seesCommitsInFlight();
        if (seesCommitsInFlight && !sees) {
            LOG.warn(
                    "{}: lockwatch cannot look for a commit in flight, so settle is 30 s by default. 'lockwatch doctor' says why.",
                    source);
        }
        seesCommitsInFlight = sees;
    }

    private void append(EventType type, String reason) throws IOException {
        journal.append(type, EventData.about(source, reason));
    }
}
