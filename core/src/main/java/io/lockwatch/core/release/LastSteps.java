package io.lockwatch.core.release;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.release.Releaser.Attempt;
import io.lockwatch.core.release.Releaser.Outcome;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.events.Event;
import io.lockwatch.events.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What happens on one connection between the intents and the outcomes: the note in the fence's log, the last check, the deletes. */
record LastSteps(Map<Subject, Event> intents, LastCheck lastCheck, ReleaseBudget budget, Ticker ticker) {
    /** Milliseconds. A commit that turns up later must stop the deletes that are still to come. */
    private static final long LOOK_HOLDS_FOR = 100;

    /**
     * The holders are noted first, and the fence is looked at after that. So whoever removes the fence either sees the note and
     * stops, or has gone first, and then nothing is deleted.
     */
    List<Attempt> run(List<Release> releases, Source source) {
        List<Claim> mayWake = releases.stream()
                .filter(Release::leansOnFence)
                .map(Release::judged)
                .toList();
        List<Attempt> attempts = new ArrayList<>();
        try {
            Source.FenceNote note = mayWake.isEmpty()
                    ? kept -> {}
                    : source.tableInspector().orElseThrow().noteReleases(mayWake);
            while (attempts.size() < releases.size()) {
                attempts.addAll(afterOneLook(releases.subList(attempts.size(), releases.size()), source));
            }
            note.takeBack(IntStream.range(0, releases.size())
                    .filter(i ->
                            releases.get(i).leansOnFence() && attempts.get(i).outcome() == Outcome.KEPT)
                    .mapToObj(i -> releases.get(i).judged())
                    .toList());
        } catch (SourceException e) {
            // A note that stays only keeps the fence in place for longer.
            releases.subList(attempts.size(), releases.size())
                    .forEach(release -> attempts.add(
                            attempt(release, Outcome.KEPT, e.getMessage() + " Nothing was deleted.", Failure.ERROR)));
        }
        return attempts;
    }

    /** Stops when the look has grown old, and after an error: the next connection may lead to another server. */
    private List<Attempt> afterOneLook(List<Release> releases, Source source) throws SourceException {
        Predicate<Release> mayGo = lastCheck.look(releases, source);
        long lookedAt = ticker.millis();
        List<Attempt> attempts = new ArrayList<>();
        for (Release release : releases) {
            boolean passes = mayGo.test(release);
            // Asked after the check, which may itself have waited for a server.
            if (!attempts.isEmpty() && ticker.millis() - lookedAt > LOOK_HOLDS_FOR) {
                break;
            }
            Attempt attempt = passes && source.releaseMethod(release.judged()) instanceof ReleaseMethod.Possible method
                    ? delete(release, method)
                    : attempt(
                            release,
                            Outcome.KEPT,
                            "The last check stopped the release; nothing was deleted.",
                            Failure.CHANGED);
            attempts.add(attempt);
            if (attempt.failure() == Failure.ERROR) {
                break;
            }
        }
        return attempts;
    }

    private Attempt delete(Release release, ReleaseMethod.Possible method) {
        try {
            return method.step().run()
                    ? attempt(release, Outcome.RELEASED, null, null)
                    : attempt(
                            release,
                            Outcome.KEPT,
                            "The " + Releaser.noun(release.subject())
                                    + " changed or went after it was judged; nothing was deleted.",
                            Failure.CHANGED);
        } catch (SourceException e) {
            boolean refused = e.kind() == SourceException.Kind.MISCONFIGURED;
            return attempt(release, refused ? Outcome.KEPT : Outcome.UNKNOWN, e.getMessage(), Failure.ERROR);
        } finally {
            // Only now, or the last check would find the budget spent by this very release.
            if (release.description().caller() == null) {
                budget.spend(release.description().judged().orElseThrow().verdict());
            }
        }
    }

    private Attempt attempt(Release release, Outcome outcome, @Nullable String reason, @Nullable Failure failure) {
        return new Attempt(requireNonNull(intents.get(release.subject())), outcome, reason, failure);
    }
}
