package io.lockwatch.core.board;

import io.lockwatch.core.release.Conditions;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.events.Action;
import io.lockwatch.events.Withheld;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What stands in the way of a person's release.
 *
 * @param refusal what not even force overrides; null if there is nothing
 * @param needsForce why it takes force; null if it does not
 */
public record ManualGate(@Nullable String refusal, @Nullable String needsForce) {
    /** The obstacles take the place of the assessment's own, since a caller may know more. */
    public static ManualGate check(Assessment lock, ReleaseMethod method, Set<Withheld> obstacles) {
        return new ManualGate(
                refusal(lock, method).orElse(null), needsForce(lock, obstacles).orElse(null));
    }

    public Optional<String> against(boolean forced) {
        return Optional.ofNullable(refusal != null || forced ? refusal : needsForce);
    }

    private static Optional<String> refusal(Assessment lock, ReleaseMethod method) {
        if (lock.claim().isSystem()) {
            return Optional.of(lock.finding().why());
        }
        if (method instanceof ReleaseMethod.Impossible impossible) {
            return Optional.of(impossible.refusal());
        }
        if (lock.claim().mayBeReplication()) {
            return Optional.of(
                    "Thrift alone does not tell whether replication has opened this transaction. Give lockwatch the database's url.");
        }
        if (lock.withheld() == Withheld.UNREADABLE_ROW) {
            return lock.situation().flaw().map(flaw -> "It is never released, because " + flaw + ".");
        }
        if (lock.conditions().obstacles().contains(Withheld.READ_REPLICA)) {
            return Optional.of("Nothing can be released: " + Withheld.READ_REPLICA.explanation() + ".");
        }
        return Optional.empty();
    }

    private static Optional<String> needsForce(Assessment lock, Set<Withheld> obstacles) {
        String advice = lock.situation().evidence() instanceof Evidence.Alive alive
                ? " " + alive.workload().howToEnd()
                : " If you are sure that its writer has stopped, force the release.";
        if (lock.action() != Action.RELEASE) {
            return Optional.of(
                    "It is " + lock.verdict().wireName() + ". " + lock.finding().why() + advice);
        }
        return new Conditions(
                        obstacles,
                        lock.conditions().witnessBlind(),
                        lock.conditions().role())
                .against(lock.finding(), lock.situation().tables()).stream()
                        .filter(Withheld::castsDoubt)
                        .findFirst()
                        .map(doubt -> "It looks " + lock.verdict().wireName() + ", but " + doubt.explanation() + "."
                                + advice);
    }
}
