package io.lockwatch.core.watch;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Certainty;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A dead writer's last call may still be running inside a metastore, or lie unread in one that hangs. If it landed after
 * the next writer's commit, it would undo that commit. This looks for both before a release.
 */
public record LateCalls(Board board, Source source, Source.Look look) {
    /** Looks at the subjects' tables and metastores, and judges them with what that shows. */
    public List<Assessment> judgeAgain(List<Assessment> judged) throws SourceException {
        Map<Subject, TableCheck> found =
                check(judged.stream().map(Assessment::claim).toList());
        List<Assessment> again = new ArrayList<>();
        for (Assessment before : judged) {
            Subject subject = before.claim().subject();
            TableCheck tables = requireNonNull(found.get(subject));
            board.assessAndSchedule(subject, tables, kindOfTables(before, tables))
                    .ifPresent(again::add);
        }
        return again;
    }

    /** Each table costs a query, so it is looked up only where the outcome can depend on it. */
    private TableKind kindOfTables(Assessment judged, TableCheck tables) {
        Claim claim = judged.claim();
        boolean matters = claim.subject().isTransaction()
                ? judged.verdict() == Verdict.ABANDONED
                : claim.hasCommitShape()
                        && !claim.isWaiter()
                        && (tables == TableCheck.FENCED
                                || !claim.isIcebergJavaCommit()
                                || judged.certainty() != Certainty.PROOF);
        TableKind kind = TableKind.UNKNOWN;
        for (Target table : matters ? claim.writtenTables().toList() : List.<Target>of()) {
            kind = table.table() == null ? TableKind.OTHER : source.kindOf(table);
            if (kind != TableKind.TRANSACTIONAL) {
                break;
            }
        }
        return kind;
    }

    /** One look for all the claims. It changes nothing on the board. */
    Map<Subject, TableCheck> check(List<Claim> claims) throws SourceException {
        Set<Target> tables =
                claims.stream().flatMap(claim -> claim.heldTables().stream()).collect(Collectors.toSet());
        Optional<Source.TableInspector> inspector = source.tableInspector();
        Map<Target, TableCheck> seen = inspector.isEmpty() || tables.isEmpty()
                ? Map.of()
                : inspector.get().check(tables, look);
        Map<Subject, TableCheck> found = new HashMap<>();
        for (Claim claim : claims) {
            TableCheck ofTables = inspector.isEmpty() ? TableCheck.UNSEEN : worstOf(claim, seen);
            // Only under a granted lock can a commit be on its way.
            found.put(
                    claim.subject(),
                    claim.heldLocks().findAny().isEmpty() ? TableCheck.PLAIN : withMetastores(claim, ofTables));
        }
        return found;
    }

    private TableCheck withMetastores(Claim claim, TableCheck tables) {
        if (tables == TableCheck.FENCED || tables.obstacle().isPresent()) {
            return tables;
        }
        MetastoreProbe probe = board.health().probe();
        if (!probe.hasAddress()) {
            return TableCheck.UNSEEN;
        }
        // A metastore that has hung reads the late call only when it wakes, so settle starts again from then.
        return probe.isSteady(board.ruleFor(claim).policy().settleFor(tables).toMillis())
                ? tables
                : TableCheck.METASTORE_STALLED;
    }

    private static TableCheck worstOf(Claim claim, Map<Target, TableCheck> seen) {
        TableCheck worst = claim.heldTables().stream()
                .map(table -> requireNonNull(seen.get(table)))
                .max(Comparator.naturalOrder())
                .orElse(TableCheck.PLAIN);
        // The fence counts only for a lock outside a transaction: no transaction is ever overdue.
        return worst == TableCheck.FENCED && claim.subject().isTransaction() ? TableCheck.PLAIN : worst;
    }
}
