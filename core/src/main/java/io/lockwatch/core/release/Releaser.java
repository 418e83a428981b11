package io.lockwatch.core.release;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Failure;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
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
    private final Map<Subject, Attempt> unsettled = new HashMap<>();

    public Releaser(Journal journal, ReleaseBudget budget) {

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

    /** Releases a lock or a transaction that has just been read and judged. A person's release costs no budget. */
    public Attempt release(Subject subject, ReleaseMethod.Possible method, boolean leansOnFence, EventData description)
            throws IOException {
        Event intent = journal.append(EventType.RELEASE_INTENDED, description);
        if (description.caller() == null) {
            budget.spend(description.judged().orElseThrow().verdict());
        }
        Attempt attempt = run(method, leansOnFence, subject, intent);
        unsettled.put(subject, attempt);
        if (attempt.outcome() != Outcome.UNKNOWN) {
            writeOutcome(subject, attempt);
        }
        return attempt;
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
        return attempt.outcome();
    }

    private static Attempt run(ReleaseMethod.Possible method, boolean leansOnFence, Subject subject, Event intent) {

        try {
            return method.step().run(leansOnFence)
                    ? new Attempt(intent, Outcome.RELEASED, null, null)
                    : new Attempt(
                            intent,
                            Outcome.KEPT,
                            "The " + noun(subject) + " changed or went after it was judged; nothing was deleted.",
                            Failure.CHANGED);
        } catch (SourceException e) {
            boolean refused = e.kind() == SourceException.Kind.MISCONFIGURED;
            return new Attempt(intent, refused ? Outcome.KEPT : Outcome.UNKNOWN, e.getMessage(), Failure.ERROR);
        }
    }

    private static String noun(Subject subject) {
        return subject.isTransaction() ? "transaction" : "lock";
    }

    private void writeOutcome(Subject subject, Attempt attempt) throws IOException {
        EventData data = attempt.intent().data().settling(attempt.intent().id(), attempt.failure());
        journal.append(
                attempt.outcome() == Outcome.RELEASED ? EventType.RELEASE_DONE : EventType.RELEASE_FAILED,
                attempt.reason() == null
                        ? data
                        : data.because((data.reason() == null ? "" : data.reason() + " / ") + attempt.reason()));
        unsettled.remove(subject);
    }
}
