package io.lockwatch.core.board;

import io.lockwatch.core.locks.BlockingGraph;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.TxnRow;
import io.lockwatch.core.pods.Evidence;
import io.lockwatch.core.verdict.Finding;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Withheld;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Puts assessments into the public form. */
final class Views {
    private static final int BLOCKING_LIMIT = 100;

    private final String source;
    private final BlockingGraph graph;

    Views(String source, BlockingGraph graph) {
        this.source = source;
        this.graph = graph;
    }

    EventData event(Assessment assessment) {
        List<LockRequest> locks = assessment.claim().locks();
        return new EventData(
                source,
                locks.isEmpty() ? null : lock(locks.get(0), assessment),
                assessment.claim() instanceof Claim.OfTransaction claim ? transaction(claim, assessment) : null,
                null,
                null);
    }

    Lock lock(LockRequest lock, Assessment assessment) {
        LockRow row = lock.first();
        OptionalLong blocker = graph.blockerOf(lock);
        List<Long> waiters = graph.waitersOf(lock);
        return new Lock(
                source,
                Long.toString(lock.id()),
                lock.state(),
                lock.txn() == 0 ? null : Long.toString(lock.txn()),
                lock.targets(),
                holder(row.host(), row.user(), row.agent(), assessment),
                instant(row.acquiredAt()),
                instant(assessment.claim().heartbeat()),
                blocker.isPresent() ? Long.toString(blocker.getAsLong()) : null,
                waiters.stream().limit(BLOCKING_LIMIT).map(String::valueOf).toList(),
                waiters.size(),
                assessment.verdict(),
                assessment.verdict().action(),
                assessment.withheld(),
                why(assessment));
    }

    Transaction transaction(Claim.OfTransaction claim, Assessment assessment) {
        TxnRow txn = claim.txn();
        return new Transaction(
                source,
                Long.toString(txn.id()),
                holder(txn.host(), txn.user(), txn.agent(), assessment),
                instant(txn.startedAt()),
                instant(txn.heartbeat()),
                claim.locks().stream().map(lock -> Long.toString(lock.id())).toList(),
                assessment.verdict(),
                assessment.verdict().action(),
                assessment.withheld(),
                why(assessment));
    }

    private static String why(Assessment assessment) {
        Finding finding = assessment.finding();
        return assessment.withheld() == Withheld.UNREADABLE_ROW && !(finding instanceof Finding.Unreadable)
                ? finding.why() + " It is never released, because "
                        + assessment.situation().flaw().orElseThrow() + "."
                : finding.why();
    }

    private static Holder holder(String host, String user, @Nullable String agent, Assessment assessment) {
        Evidence evidence = assessment.situation().evidence();
        return new Holder(host, user, agent, evidence.liveness(), evidence.pod());
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null || millis <= 0 ? null : Instant.ofEpochMilli(millis);
    }
}
