package io.lockwatch.core.release;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Failure;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out releases: the intent goes to disk, then the guarded delete or the abort runs, then the outcome goes to disk. */
public final class Releaser {
    /** How an attempt ended. */
    public enum Outcome {
        RELEASED,
        KEPT,
        /** The reply was lost. {@link #settle} decides, after a fresh read. */
        UNKNOWN
    }

    /** An intent and what came of it. Both reason and failure are set unless it is known to have worked. */
    public record Attempt(
            Event intent,
            Outcome outcome,
            @Nullable String reason,
            @Nullable Failure failure) {}

    private final Journal journal;
    private final ReleaseBudget budget;
    private final Ticker ticker;
    private final Map<Subject, Attempt> unsettled = new HashMap<>();

    public Releaser(Journal journal, ReleaseBudget budget, Ticker ticker) {
        this.ticker = ticker;

        this.journal = journal;
        this.budget = budget;
    }

    /** Picks up where an earlier process stopped. Give it the journal's events in order. */
    public void recall(Event event) {
        event.data().judged().map(Subject::of).ifPresent(subject -> {
            if (event.is(EventType.RELEASE_INTENDED)) {
                unsettled.put(
                        subject,
                        new Attempt(event, Outcome.UNKNOWN, "lockwatch stopped during the release.", Failure.ERROR));
            } else if (event.is(EventType.RELEASE_DONE) || event.is(EventType.RELEASE_FAILED)) {
                unsettled.remove(subject);
            }
        });
    }

    public Set<Subject> unsettled() {
        return Collections.unmodifiableSet(unsettled.keySet());
    }

    /**
     * Releases locks or transactions that have just been read and judged. Their intents share one sync, and so do their
     * outcomes. A person's release costs no budget.
     */
    public List<Attempt> release(List<Release> releases, LastCheck lastCheck, ReleasePool pool) throws IOException {
        Map<Subject, Event> intents = new HashMap<>();
        for (Release release : releases) {
            Event intent = journal.appendUnsynced(EventType.RELEASE_INTENDED, release.description());
            unsettled.put(
                    release.subject(),
                    new Attempt(intent, Outcome.KEPT, "The journal failed; nothing was deleted.", Failure.CHANGED));
            intents.put(release.subject(), intent);
        }
        journal.sync();
        // Should the steps throw, a fresh read has to tell what they did.
        intents.forEach((subject, intent) ->
                unsettled.put(subject, new Attempt(intent, Outcome.UNKNOWN, "The release broke off.", Failure.ERROR)));
        List<Attempt> attempts = pool.runAll(releases, new LastSteps(intents, lastCheck, budget, ticker)::run);
        for (int i = 0; i < releases.size(); i++) {
            unsettled.put(releases.get(i).subject(), attempts.get(i));
        }
        for (int i = 0; i < releases.size(); i++) {
            if (attempts.get(i).outcome() != Outcome.UNKNOWN) {
                writeOutcome(releases.get(i).subject(), attempts.get(i));
            }
        }
        journal.sync();
        return attempts;
    }

    /** Writes the outcome that an earlier attempt still owes, given what a fresh read found. */
    public Outcome settle(Subject subject, Optional<Claim> fresh) throws IOException {
        Attempt attempt = requireNonNull(unsettled.get(subject));
        String holder = attempt.intent().data().judged().orElseThrow().holder().agent();
        // A lock that changes hands is back as soon as a waiter has taken it, though the release worked.
        boolean stillThere = fresh.filter(claim -> !claim.changesHands() || Objects.equals(claim.agent(), holder))
                .isPresent();
        if (attempt.outcome() == Outcome.UNKNOWN) {
            String found = " Read again, the " + noun(subject) + (stillThere ? " is still there." : " is gone.");
            attempt = new Attempt(
                    attempt.intent(),
                    stillThere ? Outcome.KEPT : Outcome.RELEASED,
                    attempt.reason() + found,
                    stillThere ? Failure.ERROR : null);
        }
        writeOutcome(subject, attempt);
        journal.sync();
        return attempt.outcome();
    }

    static String noun(Subject subject) {
        return subject.isTransaction() ? "transaction" : "lock";
    }

    private void writeOutcome(Subject subject, Attempt attempt) throws IOException {
        EventData data = attempt.intent().data().settling(attempt.intent().id(), attempt.failure());
        journal.appendUnsynced(
                attempt.outcome() == Outcome.RELEASED ? EventType.RELEASE_DONE : EventType.RELEASE_FAILED,
                attempt.reason() == null
                        ? data
                        : data.because((data.reason() == null ? "" : data.reason() + " / ") + attempt.reason()));
        unsettled.remove(subject);
    }
}
