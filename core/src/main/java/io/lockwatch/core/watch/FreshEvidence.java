package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.witness.Evidence;
import io.lockwatch.events.Verdict;
import java.time.Duration;

/**
 * Some releases rest on what the witness has not seen: any process of a silent holder, or a namesake of a dead one. A witness
 * whose connection has died would see nothing too, so it is asked afresh.
 */
record FreshEvidence(Board board) {
    /** The oldest question whose answer counts. A person's release waits this long for it. */
    static final Duration LIMIT = Duration.ofSeconds(4);

    /** The answer takes a second, so the question is put while a death settles. */
    void askAheadFor(Assessment zombie) {
        if (zombie.isSettling() && mayHaveUnseenNamesake(zombie)) {
            board.health().witness().refresh(Duration.ZERO);
        }
    }

    boolean confirms(Assessment zombie, Duration patience) {
        if (zombie.verdict() != Verdict.ABANDONED
                && (zombie.verdict() != Verdict.DEAD || !mayHaveUnseenNamesake(zombie))) {
            return true;
        }
        long age = board.health().witness().refresh(patience);
        // A question from before the exit says nothing of a namesake that has started since.
        return age <= LIMIT.toMillis()
                && !(zombie.situation().evidence() instanceof Evidence.Proof proof
                        && board.clock().now() - age < proof.seenAt());
    }

    private boolean mayHaveUnseenNamesake(Assessment zombie) {
        Claim claim = zombie.claim();
        boolean mistakeIsHarmless =
                claim.isWaiter() || (zombie.leansOnFence() && zombie.situation().isEligible());
        return !mistakeIsHarmless && board.health().witness().mayMissNamesake(claim.host(), claim.signature());
    }
}
