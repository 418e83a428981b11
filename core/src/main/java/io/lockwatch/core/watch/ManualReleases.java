package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.ManualGate;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.release.Release;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Action;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Withheld;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A person's release takes the same steps as an automatic one. It overrides mode, pause, {@code protect}, budget and
 * lease. Force overrides the verdict too, but never what a delete cannot do safely.
 */
public record ManualReleases(Board board, Source source, Releaser releaser) {
    /**
     * What the journal has said about the lock.
     *
     * @param last how it was last reported. A person who names no holder of a lock that changes hands means that hold.
     * @param open the same, if its incident is still open. A process that has just started has seen no heartbeat arrive,
     *     and so does not know the metastore's clock; the service that wrote this report may have known it.
     */
    public record Reported(Optional<Lock> last, Optional<Lock> open) {}

    /** Releases a lock or aborts a transaction, or says why not. A lock in a transaction stands for that. */
    public ReleaseResult release(ReleaseRequest request, Reported reported) {
        Subject subject = request.subject();
        try {
            Optional<Assessment> found = readAndSettle(subject);
            Optional<Subject> txn = subject.isTransaction() ? Optional.empty() : board.transactionOf(subject.id());
            if (found.isEmpty() && txn.isPresent()) {
                subject = txn.get();
                found = readAndSettle(subject)
                        .filter(holder -> holder.claim().locks().stream()
                                .anyMatch(lock -> lock.id() == request.subject().id()));
            }
            boolean evidenceIsFresh = request.force() || hasFreshEvidence(found);
            if (found.isPresent()) {
                // Even a forced release looks, since the fence has to know of a holder that may wake behind it.
                found = new LateCalls(board, source, Source.Look.LAST_CHECK)
                        .judgeAgain(List.of(found.get())).stream().findFirst();
            }
            return found.isEmpty()
                    ? new ReleaseResult.Gone()
                    : releaseIfAllowed(found.get(), request, reported, evidenceIsFresh);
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
            board.reviews().add(subject, 0);
        }
    }

    private Optional<Assessment> read(Subject subject) throws SourceException {
        board.replace(Set.of(subject), source.read(Set.of(subject)));
        return board.assessAndSchedule(subject);
    }

    private Optional<Assessment> readAndSettle(Subject subject) throws SourceException, IOException {
        Optional<Assessment> found = read(subject);
        if (releaser.unsettled().contains(subject)) {
            releaser.settle(subject, found.map(Assessment::claim));
        }
        return found;
    }

    private boolean hasFreshEvidence(Optional<Assessment> found) {
        return found.filter(Assessment::needsTableCheck)
                .map(lock -> new FreshEvidence(board).confirms(lock, FreshEvidence.LIMIT))
                .orElse(true);
    }

    private ReleaseResult releaseIfAllowed(
            Assessment lock, ReleaseRequest request, Reported reported, boolean evidenceIsFresh)
            throws SourceException, IOException {
        Set<Withheld> obstacles = new HashSet<>(lock.conditions().obstacles());
        if (reported.open().filter(earlier -> knewTheClock(earlier, lock)).isPresent()) {
            obstacles.remove(Withheld.CLOCK_SHIFT);
        }
        if (!evidenceIsFresh) {
            obstacles.add(Withheld.BLIND);
        }
        ManualGate gate = ManualGate.check(lock, source.releaseMethod(lock.stored()), obstacles);
        // The scope is checked on the fresh read, since a transaction can have locked more tables since it was shown.
        Optional<String> refusal = request.scope()
                .againstReleasing(lock.claim().targets())
                .or(() -> changedHands(lock.claim(), request, reported.last()))
                .or(() -> gate.against(request.force()));
        if (refusal.isEmpty()) {
            EventData description = requireNonNull(Owners.describe(List.of(lock), board, source)
                            .get(lock.claim().subject()))
                    .because(request.reason())
                    .askedBy(request.caller());
            return carryOut(lock, gate.needsForce() == null ? description : description.byForce());
        }
        return new ReleaseResult.Refused(refusal.orElseThrow());
    }

    private static Optional<String> changedHands(Claim claim, ReleaseRequest request, Optional<Lock> lastReported) {
        Optional<Lock> meantHold = lastReported.filter(
                lock -> claim.changesHands() && request.holder().isEmpty());
        boolean takenAgain = meantHold
                .map(Lock::acquiredAt)
                .filter(since -> since.toEpochMilli() != claim.heldSince().orElse(0))
                .isPresent();
        return request.holder()
                .or(() -> meantHold.map(lock -> lock.holder().agent()))
                .filter(meant -> takenAgain || !meant.equals(claim.agent()))
                .map(meant -> "It has changed hands since " + meant + " held it, and " + claim.agent()
                        + " has it now. To release it all the same, name that holder.");
    }

    /** Only the first reason to withhold is named, so one that ranks before {@code clock-shift} may hide it. */
    private static boolean knewTheClock(Lock earlier, Assessment now) {
        return earlier.verdict() == now.verdict()
                && earlier.action() == Action.RELEASE
                && Instant.ofEpochMilli(now.claim().heartbeat()).equals(earlier.lastHeartbeat())
                && (earlier.withheld() == null || earlier.withheld().compareTo(Withheld.CLOCK_SHIFT) > 0);
    }

    private ReleaseResult carryOut(Assessment lock, EventData description) throws SourceException, IOException {
        Subject subject = lock.claim().subject();
        Release release = new Release(lock.stored(), lock.leansOnFence(), description);
        Releaser.Attempt attempt = releaser.release(
                        List.of(release), this::findsFenceStillThere, ReleasePool.serial(source))
                .get(0);
        Releaser.Outcome outcome = attempt.outcome();
        if (outcome == Releaser.Outcome.UNKNOWN) {

            outcome = releaser.settle(subject, read(subject).map(Assessment::claim));
        }
        if (outcome != Releaser.Outcome.RELEASED) {
            return new ReleaseResult.Refused(requireNonNull(attempt.reason()));
        }
        board.drop(subject);
        return new ReleaseResult.Released(description.lock(), description.transaction(), description.wasForced());
    }

    /** All else has only just been checked. */
    private Predicate<Release> findsFenceStillThere(List<Release> releases, Source on) throws SourceException {
        Map<Subject, TableCheck> tables = new LateCalls(board, on, Source.Look.LAST_CHECK)
                .check(releases.stream()
                        .filter(Release::leansOnFence)
                        .map(Release::judged)
                        .toList());
        return release -> !release.leansOnFence() || tables.get(release.subject()) == TableCheck.FENCED;
    }
}
