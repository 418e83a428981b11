package io.lockwatch.core.locks;

import io.lockwatch.events.Client;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Signature;
import io.lockwatch.events.Target;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one holder holds or waits for, with the facts about it that decide its verdict. */
public sealed interface Claim permits Claim.OfLock, Claim.OfTransaction, StandaloneLock {
    Subject subject();

    /** Its places in the metastore's queues. */
    List<LockRequest> locks();

    String host();

    String user();

    @Nullable
    String agent();

    /** The holder's last sign of life. Not positive if there is none. */
    long heartbeat();

    /** Whether it belongs to the metastore itself. */
    boolean isSystem();

    /** What makes the rows unlike any that a metastore writes. */
    Optional<String> flaw();

    /** A copy with all its times that much later. */
    Claim movedBy(long millis);

    default Optional<TxnRow> transaction() {
        return Optional.empty();
    }

    /** Whether it may be a replication transaction that does not say so. Those take no locks. */
    default boolean mayBeReplication() {
        return false;
    }

    /** Whether it is a single request that has not been granted yet. */
    default boolean isWaiter() {
        return false;
    }

    default boolean hasCommitShape() {
        return false;
    }

    default boolean isIcebergJavaCommit() {
        return false;
    }

    /** What the catalog jar has written into an Iceberg commit lock about its holder. */
    default Optional<Signature> signature() {
        return isIcebergJavaCommit() ? SignedAgent.parse(agent()) : Optional.empty();
    }

    /** False if {@link #heartbeat} is lockwatch's own estimate, and not a time at which the holder called. */
    default boolean sendsHeartbeats() {
        return true;
    }

    /** Whether the next holder takes the lock under the same id. A metastore gives each request a new one. */
    default boolean changesHands() {
        return false;
    }

    /** For a claim without rows: whether its source says that it waits for another lock. */
    default boolean waitsForAnother() {
        return false;
    }

    default List<Target> targets() {
        return locks().stream().flatMap(lock -> lock.targets().stream()).toList();
    }

    /** The tables and databases that the holder may change, each once. */
    default Stream<Target> writtenTables() {
        return targets().stream()
                .filter(target -> target.type() != LockType.SHARED_READ)
                .map(Claim::wholeTable)
                .distinct();
    }

    default Stream<LockRequest> heldLocks() {
        return locks().stream().filter(lock -> lock.state() == LockState.ACQUIRED);
    }

    /** The whole tables under its granted locks. Only there can a commit be on its way. */
    default List<Target> heldTables() {
        return heldLocks()
                .flatMap(lock -> lock.targets().stream())
                .filter(target -> target.table() != null)
                .map(Claim::wholeTable)
                .distinct()
                .toList();
    }

    private static Target wholeTable(Target target) {
        return new Target(target.db(), target.table(), null, LockType.UNKNOWN);
    }

    /** How many locks it is listed as. */
    default int lockCount() {
        return locks().size();
    }

    /** When the oldest of the held locks was granted. */
    default OptionalLong heldSince() {
        OptionalLong oldest = OptionalLong.empty();
        for (LockRequest lock : locks()) {
            Long granted = lock.first().acquiredAt();
            if (granted != null && lock.state() == LockState.ACQUIRED) {
                oldest = OptionalLong.of(Math.min(granted, oldest.orElse(granted)));
            }
        }
        return oldest;
    }

    /** A lock outside any open transaction. */
    record OfLock(LockRequest lock) implements Claim {
        @Override
        public Subject subject() {
            return Subject.lock(lock.id());
        }

        @Override
        public List<LockRequest> locks() {
            return List.of(lock);
        }

        @Override
        public String host() {
            return lock.first().host();
        }

        @Override
        public String user() {
            return lock.first().user();
        }

        @Override
        public @Nullable String agent() {
            return lock.first().agent();
        }

        @Override
        public boolean isWaiter() {
            return lock.state() == LockState.WAITING;
        }

        @Override
        public boolean hasCommitShape() {
            return lock.hasCommitShape();
        }

        @Override
        public boolean isIcebergJavaCommit() {
            return lock.isIcebergJavaCommit();
        }

        @Override
        public long heartbeat() {
            return lock.txn() == 0 ? lock.heartbeat() : 0;
        }

        @Override
        public boolean isSystem() {
            return lock.isLeaderElection();
        }

        @Override
        public Claim movedBy(long millis) {
            return millis == 0 ? this : new OfLock(lock.movedBy(millis));
        }

        @Override
        public Optional<String> flaw() {
            return lock.txn() == 0 ? lock.flaw() : Optional.of("its transaction " + lock.txn() + " is not open");
        }
    }

    /** An open transaction. Its locks live by its heartbeat, whatever their own rows say. */
    record OfTransaction(TxnRow txn, List<LockRequest> locks) implements Claim {
        @Override
        public Subject subject() {
            return Subject.transaction(txn.id());
        }

        /** Trino opens a transaction under its IP address, and takes the locks under its host name. */
        @Override
        public String host() {
            List<String> named = HostNames.isAddress(txn.host())
                    ? locks.stream().map(lock -> lock.first().host()).distinct().toList()
                    : List.of();
            return named.size() == 1 && !named.get(0).isBlank() ? named.get(0) : txn.host();
        }

        @Override
        public long heartbeat() {
            return txn.heartbeat();
        }

        @Override
        public String user() {
            return txn.user();
        }

        /** Hive and Trino give the query's id to its locks, and not to its transaction. */
        @Override
        public @Nullable String agent() {
            String ofLock = locks.isEmpty() ? null : locks.get(0).first().agent();
            return Client.of(ofLock).isSharedServer() ? ofLock : txn.agent();
        }

        @Override
        public Optional<TxnRow> transaction() {
            return Optional.of(txn);
        }

        @Override
        public boolean mayBeReplication() {
            return txn.type() == TxnRow.UNTOLD && locks.isEmpty();
        }

        @Override
        public boolean isSystem() {
            return txn.isReplication() || locks.stream().anyMatch(LockRequest::isLeaderElection);
        }

        @Override
        public Claim movedBy(long millis) {
            return millis == 0
                    ? this
                    : new OfTransaction(
                            txn.movedBy(millis),
                            locks.stream().map(lock -> lock.movedBy(millis)).toList());
        }

        @Override
        public Optional<String> flaw() {
            return locks.stream().flatMap(lock -> lock.flaw().stream()).findFirst();
        }
    }
}
