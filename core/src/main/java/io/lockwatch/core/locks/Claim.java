package io.lockwatch.core.locks;

import io.lockwatch.core.pods.HostNames;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.RedissonLock;
import io.lockwatch.events.Target;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A subject's rows, and the few facts about them that decide its verdict. */
public sealed interface Claim {
    Subject subject();

    List<LockRequest> locks();

    String host();

    /** Not positive if there is none to go by. */
    long heartbeat();

    /** Whether it belongs to the metastore itself. */
    boolean isSystem();

    /** What makes the rows unlike any that a metastore writes. */
    Optional<String> flaw();

    /** The same with all its times that much later. */
    Claim movedBy(long millis);

    /** Whether it may be a replication transaction that does not say so. Those take no locks. */
    default boolean mayBeReplication() {
        return this instanceof OfTransaction claim && claim.txn().type() == TxnRow.UNTOLD && locks().isEmpty();
    }

    default List<Target> targets() {
        return locks().stream().flatMap(lock -> lock.targets().stream()).toList();
    }

    /** Only under a granted lock can a commit be on its way. */
    default boolean holdsALock() {
        return locks().stream().anyMatch(lock -> lock.state() == LockState.ACQUIRED);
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

    /** A Redisson lock. It has no rows. */
    record OfKey(KeyLock lock) implements Claim {
        @Override
        public Subject subject() {
            return Subject.lock(Subject.idOf(lock.key()));
        }

        @Override
        public List<LockRequest> locks() {
            return List.of();
        }

        @Override
        public List<Target> targets() {
            return List.of(new Target(
                    lock.key(),
                    null,
                    null,
                    lock.latest().kind() == RedissonLock.Kind.READ ? LockType.SHARED_READ : LockType.EXCLUSIVE));
        }

        @Override
        public int lockCount() {
            return 1;
        }

        @Override
        public String host() {
            return lock.host();
        }

        @Override
        public long heartbeat() {
            return lock.provenAt();
        }

        @Override
        public OptionalLong heldSince() {
            return OptionalLong.of(lock.heldSince());
        }

        @Override
        public boolean isSystem() {
            return false;
        }

        @Override
        public Claim movedBy(long millis) {
            return this;
        }

        @Override
        public Optional<String> flaw() {
            return Optional.empty();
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
