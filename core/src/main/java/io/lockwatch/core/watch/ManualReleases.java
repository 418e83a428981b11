package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A person's release takes the same steps as an automatic one. It overrides mode, pause, {@code protect}, budget and
 * lease. Force overrides the verdict too, but never what a delete cannot do safely.
 */
public record ManualReleases(Board board, Metastore metastore, Releaser releaser, Owners owners) {
    /**
     * Releases a lock, or the transaction that it belongs to, or says why not.
     *
     * @param earlier the journal's last word on the lock. A process that has just started has seen no heartbeat arrive,
     *     and so does not know the metastore's clock; the service that wrote that word may have.
     */
    public ReleaseResult release(ReleaseRequest request, Optional<EventData> earlier) {
        Subject subject = Subject.lock(request.lockId());
        try {
            Optional<Assessment> found = readAndSettle(subject);
            Optional<String> txn = board.read(listings -> listings.lock(request.lockId()))
                    .map(detail -> detail.lock().txn());
            if (found.isEmpty() && txn.isPresent()) {
                subject = Subject.transaction(Long.parseLong(txn.get()));
                found = readAndSettle(subject)
                        .filter(holder ->
                                holder.claim().locks().stream().anyMatch(lock -> lock.id() == request.lockId()));
            }
            boolean podsAreFresh = request.force() || hasFreshPods(found);
            found = withTables(found, request.force());
            if (found.isEmpty()) {
                return new ReleaseResult.Gone();
            }
            Assessment judged = found.get();
            boolean clockIsVouchedFor =
                    earlier.filter(data -> knewTheClock(data.lock(), judged)).isPresent();
            Optional<String> refusal = changedHands(judged, request)
                    .or(() -> refusal(judged))
                    .or(() -> request.force() ? Optional.empty() : needsForce(judged, clockIsVouchedFor, podsAreFresh));
            return refusal.isPresent()
                    ? new ReleaseResult.Refused(refusal.get())
                    : carryOut(
                            judged,
                            owners.addTo(board.describe(judged))
                                    .because(request.reason())
                                    .askedBy(request.caller()));
        } catch (SourceException e) {
            String doubt =
                    releaser.unsettled().contains(subject) ? " The lock may or may not be gone: look again." : "";
            return new ReleaseResult.Unavailable(e.getMessage() + doubt, e.kind());
        } catch (IOException e) {
            String done = releaser.unsettled().contains(subject)
                    ? "The delete was tried, but"
                    : "Nothing was released, because";
            return new ReleaseResult.Refused(
                    done + " the journal cannot be written. Check state-dir: " + e.getMessage());
        } finally {
            board.reviewIn(subject, 0);
        }
    }

    private Optional<Assessment> read(Subject subject) throws SourceException {
        board.replace(subject, metastore.read(subject));
        return board.review(subject);
    }

    private Optional<Assessment> readAndSettle(Subject subject) throws SourceException, IOException {
        Optional<Assessment> found = read(subject);
        if (releaser.unsettled().contains(subject)) {
            releaser.settle(subject, found.map(Assessment::claim));
        }
        return found;
    }

    private boolean hasFreshPods(Optional<Assessment> found) {
        return found.filter(lock -> lock.verdict() == Verdict.ABANDONED && lock.needsTableCheck())
                        .isEmpty()
                || board.surroundings().pods().refresh();
    }

    private Optional<Assessment> withTables(Optional<Assessment> found, boolean force) throws SourceException {
        return found.isEmpty() || force ? found : new LateCalls(board, metastore).review(found.get());
    }

    private Optional<String> changedHands(Assessment lock, ReleaseRequest request) {
        String now = board.describe(lock).judged().orElseThrow().holder().agent();
        boolean takenAnew = request.heldSince()
                .filter(since ->
                        since.toEpochMilli() != lock.claim().heldSince().orElse(0))
                .isPresent();
        return request.holder()
                .filter(meant -> takenAnew || !meant.equals(now))
                .map(meant -> "It has changed hands since " + meant + " held it, and " + now
                        + " has it now. To release it all the same, name that holder.");
    }

    /** What not even force overrides. */
    private Optional<String> refusal(Assessment lock) {

        if (lock.verdict() == Verdict.SYSTEM) {
            return Optional.of(lock.finding().why());
        }
        if (!board.canEnd(lock.claim())) {
            return Optional.of(
                    "It belongs to transaction " + lock.claim().subject().id() + ", and "
                            + Withheld.NEEDS_THRIFT.explanation() + ". Give lockwatch the thrift address.");
        }

        if (lock.withheld() == Withheld.UNREADABLE_ROW) {
            return lock.situation().flaw().map(flaw -> "It is never released, because " + flaw + ".");
        }
        if (lock.conditions().obstacles().contains(Withheld.READ_REPLICA)) {
            return Optional.of("Nothing can be released: " + Withheld.READ_REPLICA.explanation() + ".");
        }
        return Optional.empty();
    }

    private static Optional<String> needsForce(Assessment lock, boolean clockIsVouchedFor, boolean podsAreFresh) {
        String advice = lock.situation().evidence() instanceof Evidence.Alive
                ? " End that container, as by 'kubectl delete pod' without --force: lockwatch then sees the exit."
                : " If you are sure that its writer has stopped, force the release.";
        if (lock.action() != Action.RELEASE) {
            return Optional.of(
                    "It is " + lock.verdict().wireName() + ". " + lock.finding().why() + advice);
        }
        return (podsAreFresh ? lock.conditions() : lock.conditions().and(Withheld.BLIND))
                .against(lock.verdict(), lock.situation().tables()).stream()
                        .filter(doubt -> doubt.castsDoubt() && !(doubt == Withheld.CLOCK_SHIFT && clockIsVouchedFor))
                        .findFirst()
                        .map(doubt -> "It looks " + lock.verdict().wireName() + ", but " + doubt.explanation() + "."
                                + advice);
    }

    /** Only the first reason to withhold is named, so one that ranks before {@code clock-shift} may hide it. */
    private static boolean knewTheClock(@Nullable Lock earlier, Assessment now) {
        return earlier != null
                && earlier.verdict() == now.verdict()
                && earlier.action() == Action.RELEASE
                && Instant.ofEpochMilli(now.claim().heartbeat()).equals(earlier.lastHeartbeat())
                && (earlier.withheld() == null || earlier.withheld().compareTo(Withheld.CLOCK_SHIFT) > 0);
    }

    private ReleaseResult carryOut(Assessment judged, EventData description) throws SourceException, IOException {
        Releaser.Attempt attempt = releaser.release(judged.stored(), description);
        Releaser.Outcome outcome = attempt.outcome();
        if (outcome == Releaser.Outcome.UNKNOWN) {
            Subject subject = judged.claim().subject();
            outcome = releaser.settle(subject, read(subject).map(Assessment::claim));
        }
        if (outcome != Releaser.Outcome.RELEASED) {
            return new ReleaseResult.Refused(requireNonNull(attempt.reason()));
        }
        board.drop(judged.claim());
        return new ReleaseResult.Released(requireNonNull(description.lock()));
    }
}
