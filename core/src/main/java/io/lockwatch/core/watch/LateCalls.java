package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.LockRequest;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.release.Metastore;
import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.source.SourceException;
import java.util.Optional;

/**
 * A dead writer's last call may still be running inside a metastore, or lie unread in one that hangs. If it landed after
 * the next writer's commit, it would undo that commit. This looks for both before a release.
 */
public record LateCalls(Board board, Metastore metastore) {
    /** Judges the subject anew, with what a fresh look shows. */
    public Optional<Assessment> review(Assessment judged) throws SourceException {
        return board.review(judged.claim().subject(), check(judged.claim()));
    }

    private TableCheck check(Claim claim) throws SourceException {
        if (!claim.holdsALock()) {
            return TableCheck.PLAIN;
        }
        TableCheck tables = checkTables(claim);
        if (tables == TableCheck.FENCED || tables.obstacle().isPresent()) {
            return tables;
        }
        MetastoreProbe probe = board.surroundings().probe();
        if (!probe.hasAddress()) {
            return TableCheck.UNSEEN;
        }
        // A metastore that wakes answers the probe and reads the late call at once, so that call needs its time again.
        return probe.isSteady(board.policy().settleFor(tables).toMillis()) ? tables : TableCheck.METASTORE_STALLED;
    }

    /** The fence counts only for a lock outside a transaction: no transaction is ever overdue. */
    private TableCheck checkTables(Claim claim) throws SourceException {
        if (claim instanceof Claim.OfLock single) {
            return metastore.checkTables(single.lock());
        }
        TableCheck worst = TableCheck.PLAIN;
        for (LockRequest lock : claim.locks()) {
            TableCheck found = metastore.checkTables(lock);
            if (found.obstacle().isPresent()) {
                return found;
            }
            worst = found == TableCheck.UNSEEN ? found : worst;
        }
        return worst;
    }
}
