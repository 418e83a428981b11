package io.lockwatch.core.source;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.IdRange;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Event;
import io.lockwatch.events.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A place where locks are kept, such as one Hive Metastore. It connects when it is first used, and every call has a
 * deadline. One thread uses it, except that any may call {@link #releaseMethod}.
 */
public interface Source extends AutoCloseable {
    /** The rules that give this kind of lock its verdict. */
    Judge judge(Policy policy);

    /** Whether it reports the clock that stamps its locks. If not, this machine's clock stands in, and may be off. */
    boolean reportsItsClock();

    /** The tick from which its reads have used one unbroken connection. This is answered from memory, to any thread. */
    default OptionalLong connectedSince() {
        return OptionalLong.empty();
    }

    Snapshot readAll() throws SourceException;

    /** Reads transactions with their locks, and locks with the transactions that they name. There is at least one. */
    Snapshot read(Set<Subject> subjects) throws SourceException;

    /** Empty if reading a part costs as much as reading everything. */
    default Optional<RangeReader> rangeReader() {
        return Optional.empty();
    }

    /** Empty if it cannot see the tables that its locks protect. */
    default Optional<TableInspector> tableInspector() {
        return Optional.empty();
    }

    /** What the source marks that table as. Unknown if it cannot tell. */
    default TableKind kindOf(Target table) {
        return TableKind.UNKNOWN;
    }

    /** How this claim, as it was read, would be released. Asking changes nothing and contacts no server. */
    ReleaseMethod releaseMethod(Claim judged);

    /** How long the source itself lets a transaction be silent. Empty if it has none, or cannot be asked. */
    default Optional<Duration> transactionTimeout() {
        return Optional.empty();
    }

    /** The owners of those of the tables for which the source knows one. */
    default Map<Target, String> ownersOf(Set<Target> tables) {
        return Map.of();
    }

    /** Fails if lockwatch may not read, or, when asked, may not release. It changes nothing. */
    void checkAccess(boolean release) throws SourceException;

    /** Takes the journal's earlier events in order. Only a source that does not store a lock's age needs them. */
    default void recall(Event event) {}

    @Override
    void close();

    @FunctionalInterface
    interface RangeReader {
        /** Reads at least the locks whose ids are in that range, and all open transactions. */
        Snapshot read(IdRange range) throws SourceException;
    }

    /** How fresh a look at the tables has to be. */
    enum Look {
        /** A last check will follow, so what was seen of the fence a moment ago will do. */
        REVIEW,
        LAST_CHECK
    }

    interface TableInspector {
        /** Looks for a fence, and for a commit in flight, on each of those whole tables. */
        Map<Target, TableCheck> check(Set<Target> tables, Look look) throws SourceException;

        /** Notes in the fence's log that these holders may wake, which keeps the fence from being removed. */
        FenceNote noteReleases(List<Claim> holders) throws SourceException;
    }

    @FunctionalInterface
    interface FenceNote {
        /** For the holders that have not been released after all. */
        void takeBack(List<Claim> kept) throws SourceException;
    }
}
