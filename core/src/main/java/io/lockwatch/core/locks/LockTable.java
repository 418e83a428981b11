package io.lockwatch.core.locks;

import static java.util.Objects.requireNonNull;

import io.lockwatch.events.LockState;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** lockwatch's copy of one source's locks and open transactions. Every update returns the subjects it touched. */
public final class LockTable {
    private final NavigableMap<Long, LockRequest> locks = new TreeMap<>();
    private final NavigableMap<Long, TxnRow> transactions = new TreeMap<>();
    private final NavigableMap<Long, StandaloneLock> standalone = new TreeMap<>();
    private final Set<Long> waiting = new TreeSet<>();
    private final SortedIds<Long> locksByTxn = new SortedIds<>();
    private LockListener listener = LockListener.NONE;
    private TableEdits untaken = new TableEdits();
    private int rowCount;
    private BlockingGraph graph = new BlockingGraph(this::lock, HiveVersion.V4);

    public void listen(LockListener newListener) {
        listener = newListener;
    }

    /** Applies whole database transactions, so that no half-written request is ever seen. */
    public Set<Subject> apply(List<Change> changes) {
        Set<Subject> touched = new HashSet<>();
        Map<Long, Map<Long, LockRow>> edited = new HashMap<>();
        for (Change change : changes) {
            if (change instanceof Change.PutLock put) {
                edited.computeIfAbsent(put.row().id(), this::rowsOf)
                        .put(put.row().part(), put.row());
            } else if (change instanceof Change.DropLock drop) {
                // A request that came and went within this batch was refused, which is news. Hive 4's temporary ids are
                // negative.
                if (drop.id() > 0 && !locks.containsKey(drop.id()) && edited.containsKey(drop.id())) {
                    setLock(drop.id(), requestOf(edited.get(drop.id()).values()), touched);
                }
                edited.computeIfAbsent(drop.id(), this::rowsOf).remove(drop.part());
            } else if (change instanceof Change.PutTxn put) {
                setTransaction(put.row().id(), put.row(), touched);
            } else if (change instanceof Change.DropTxn drop) {
                setTransaction(drop.id(), null, touched);
            }
        }
        edited.forEach((id, rows) -> setLock(id, requestOf(rows.values()), touched));
        return touched;
    }

    /** Takes a read of everything. */
    public Set<Subject> replaceAll(Snapshot snapshot) {
        Set<Subject> touched = replaceRows(locks.keySet(), transactions.keySet(), snapshot);
        replaceStandalone(Set.copyOf(standalone.keySet()), snapshot, touched);
        followRulesOf(snapshot.version(), touched);
        return touched;
    }

    public Set<Subject> replace(IdRange range, Snapshot snapshot) {
        Set<Subject> touched = replaceRows(
                locks.subMap(range.after(), false, range.upTo(), true).keySet(), transactions.keySet(), snapshot);
        followRulesOf(snapshot.version(), touched);
        return touched;
    }

    /**
     * The range that holds the next that many locks, or all the rest. All transactions are read with each range, so
     * it is never smaller than they are many.
     */
    public IdRange rangeAfter(long id, int count) {
        Iterator<Long> ids = locks.tailMap(id, false).keySet().iterator();
        long last = id;
        for (int taken = 0; taken < Math.max(count, transactions.size()) && ids.hasNext(); taken++) {
            last = ids.next();
        }
        return new IdRange(id, ids.hasNext() ? last : Long.MAX_VALUE);
    }

    /** Takes a read of those subjects. */
    public Set<Subject> replace(Set<Subject> subjects, Snapshot snapshot) {
        Set<Long> lockIds = Subject.lockIds(subjects);
        Set<Long> txnIds = Subject.transactionIds(subjects);
        Set<Long> covered = new HashSet<>(lockIds);
        txnIds.forEach(id -> covered.addAll(locksByTxn.get(id)));
        Set<Subject> touched = replaceRows(covered, txnIds, snapshot);
        replaceStandalone(lockIds, snapshot, touched);
        return touched;
    }

    public Set<Subject> remove(Subject subject) {
        Set<Subject> touched = new HashSet<>();
        if (subject.isTransaction()) {
            setTransaction(subject.id(), null, touched);
            List.copyOf(locksByTxn.get(subject.id())).forEach(id -> setLock(id, null, touched));
        } else {
            setStandalone(subject.id(), null, touched);
            setLock(subject.id(), null, touched);
        }
        return touched;
    }

    /** Takes another table's edits, and so stays a copy of it. The two share their rows. */
    public void apply(TableEdits edits) {
        Set<Subject> touched = new HashSet<>();
        edits.transactions.forEach((id, txn) -> setTransaction(id, txn, touched));
        edits.locks.forEach((id, lock) -> setLock(id, lock, touched));
        edits.standalone.forEach((id, lock) -> setStandalone(id, lock, touched));
        edits.version.ifPresent(version -> followRulesOf(version, touched));
        takeEdits();
    }

    /** What has changed since the last call. */
    public TableEdits takeEdits() {
        TableEdits taken = untaken;
        untaken = new TableEdits();
        return taken;
    }

    public Optional<Claim> claim(Subject subject) {
        if (subject.isTransaction()) {
            return Optional.ofNullable(transactions.get(subject.id())).map(this::claimOf);
        }
        if (standalone.containsKey(subject.id())) {
            return Optional.of(standalone.get(subject.id()));
        }
        return Optional.ofNullable(locks.get(subject.id()))
                .filter(lock -> subjectOf(lock).equals(subject))
                .map(Claim.OfLock::new);
    }

    public Claim.OfTransaction claimOf(TxnRow txn) {
        return new Claim.OfTransaction(
                txn, locksByTxn.get(txn.id()).stream().map(this::lock).toList());
    }

    public Subject subjectOf(LockRequest lock) {
        return lock.txn() != 0 && transactions.containsKey(lock.txn())
                ? Subject.transaction(lock.txn())
                : Subject.lock(lock.id());
    }

    /** For an id that is known to be here. */
    public LockRequest lock(long id) {
        return requireNonNull(locks.get(id));
    }

    public Optional<LockRequest> find(long id) {
        return Optional.ofNullable(locks.get(id));
    }

    public Stream<LockRequest> waiting() {
        return waiting.stream().map(this::lock);
    }

    public Stream<LockRequest> locksAfter(long id) {
        return locks.tailMap(id, false).values().stream();
    }

    public Optional<StandaloneLock> standalone(Subject subject) {
        return subject.isTransaction() ? Optional.empty() : Optional.ofNullable(standalone.get(subject.id()));
    }

    public Stream<StandaloneLock> standaloneAfter(long id) {
        return standalone.tailMap(id, false).values().stream();
    }

    public Stream<TxnRow> transactionsAfter(long id) {
        return transactions.tailMap(id, false).values().stream();
    }

    public List<Subject> subjects() {
        return Stream.concat(
                        locks.values().stream().map(this::subjectOf),
                        transactions.keySet().stream().map(Subject::transaction))
                .distinct()
                .toList();
    }

    public int lockCount() {
        return locks.size() + standalone.size();
    }

    /** A lock has a row for each table or partition that it covers. */
    public int rowCount() {
        return rowCount;
    }

    public BlockingGraph graph() {
        return graph;
    }

    private Set<Subject> replaceRows(Set<Long> coveredLocks, Set<Long> coveredTxns, Snapshot snapshot) {
        Set<Subject> touched = new HashSet<>();
        Set<Long> endedTxns = new HashSet<>(coveredTxns);
        for (TxnRow txn : snapshot.transactions()) {
            endedTxns.remove(txn.id());
            setTransaction(txn.id(), txn, touched);
        }
        endedTxns.forEach(id -> setTransaction(id, null, touched));

        Map<Long, List<LockRow>> read = snapshot.locks().stream()
                .collect(Collectors.groupingBy(LockRow::id, HashMap::new, Collectors.toList()));
        coveredLocks.forEach(id -> read.putIfAbsent(id, List.of()));
        read.forEach((id, rows) -> setLock(id, requestOf(rows), touched));
        return touched;
    }

    private void followRulesOf(HiveVersion version, Set<Subject> touched) {
        if (version != graph.version()) {
            graph = new BlockingGraph(this::lock, version);
            locks.values().forEach(graph::add);
            untaken.version = Optional.of(version);
            touched.addAll(subjects());
        }
    }

    private void replaceStandalone(Set<Long> covered, Snapshot snapshot, Set<Subject> touched) {
        covered.forEach(id -> setStandalone(id, null, touched));
        snapshot.standalone().forEach(lock -> setStandalone(lock.subject().id(), lock, touched));
    }

    private void setStandalone(long id, @Nullable StandaloneLock lock, Set<Subject> touched) {
        StandaloneLock before = lock == null ? standalone.remove(id) : standalone.put(id, lock);
        if (before != null || lock != null) {
            untaken.standalone.record(id, before != null, lock);
            touched.add(Subject.lock(id));
        }
    }

    private void setTransaction(long id, @Nullable TxnRow row, Set<Subject> touched) {
        TxnRow before = row == null ? transactions.remove(id) : transactions.put(id, row);
        if (!Objects.equals(before, row)) {
            untaken.transactions.record(id, before != null, row);
            touched.add(Subject.transaction(id));
        }
        if ((before == null) != (row == null)) {
            locksByTxn.get(id).forEach(lock -> touched.add(Subject.lock(lock)));
        }
    }

    private static @Nullable LockRequest requestOf(Collection<LockRow> rows) {
        return rows.isEmpty()
                ? null
                : new LockRequest(rows.stream()
                        .sorted(Comparator.comparingLong(LockRow::part))
                        .toList());
    }

    private void setLock(long id, @Nullable LockRequest after, Set<Subject> touched) {
        LockRequest before = locks.get(id);
        if (Objects.equals(before, after)) {
            return;
        }
        untaken.locks.record(id, before != null, after);
        rowCount += rowCountOf(after) - rowCountOf(before);
        if (before != null && after != null && before.queuesLike(after)) {
            locks.put(id, after);
            touched.add(subjectOf(after));
            return;
        }
        if (before != null) {
            if (after == null) {
                listener.removing(before);
            }
            graph.remove(before);
            locks.remove(id);
            waiting.remove(id);
            locksByTxn.remove(before.txn(), id);
            touchAround(before, touched);
        }
        if (after != null) {
            locks.put(id, after);
            graph.add(after);
            if (after.state() == LockState.WAITING) {
                waiting.add(id);
            }
            if (after.txn() != 0) {
                locksByTxn.add(after.txn(), id);
            }
            touchAround(after, touched);
            listener.put(after);
        }
    }

    private static int rowCountOf(@Nullable LockRequest lock) {
        return lock == null ? 0 : lock.rows().size();
    }

    private void touchAround(LockRequest lock, Set<Subject> touched) {
        touched.add(subjectOf(lock));
        graph.blockersAround(lock).forEach(id -> touched.add(subjectOf(lock(id))));
    }

    private Map<Long, LockRow> rowsOf(long id) {
        Map<Long, LockRow> rows = new HashMap<>();
        LockRequest lock = locks.get(id);
        if (lock != null) {
            lock.rows().forEach(row -> rows.put(row.part(), row));
        }
        return rows;
    }
}
