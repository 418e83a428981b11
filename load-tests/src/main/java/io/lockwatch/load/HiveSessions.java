package io.lockwatch.load;

import io.lockwatch.lab.HiveMetastore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;

/** The rest of a busy site, at work on two tables until a set time: queries in transactions, which queue, and writers that ask again as Hudi does. */
final class HiveSessions {
    private static final int QUERY_SESSIONS = 4;
    private static final int RETRYING_WRITERS = 2;

    private final HiveMetastore metastore;
    private final AtomicInteger transactions = new AtomicInteger();
    private final AtomicInteger waits = new AtomicInteger();
    private final AtomicInteger refusals = new AtomicInteger();
    private final List<CompletableFuture<Void>> sessions = new ArrayList<>();

    HiveSessions(HiveMetastore metastore, Instant end) {
        this.metastore = metastore;
        for (int i = 0; i < QUERY_SESSIONS + RETRYING_WRITERS; i++) {
            Runnable work = i < QUERY_SESSIONS ? this::query : this::writeWithoutQueueing;
            sessions.add(CompletableFuture.runAsync(
                    () -> {
                        while (Instant.now().isBefore(end)) {
                            work.run();
                            Clock.pause(upTo(1_000));
                        }
                    },
                    task -> new Thread(task).start()));
        }
    }

    /** Waits for the end, and returns what was done. */
    Map<String, Object> finish() {
        sessions.forEach(CompletableFuture::join);
        return Map.of("transactions", transactions.get(), "waits", waits.get(), "refusals", refusals.get());
    }

    /** One in ten is aborted. */
    private void query() {
        metastore.call(client -> {
            long txn = client.open_txns(new OpenTxnRequest(1, "bi", "hs2-0"))
                    .getTxn_ids()
                    .get(0);
            LockResponse lock = client.lock(request(txn));
            waits.addAndGet(lock.getState() == LockState.ACQUIRED ? 0 : 1);
            while (lock.getState() != LockState.ACQUIRED) {
                Clock.pause(Duration.ofMillis(500));
                lock = client.check_lock(new CheckLockRequest(lock.getLockid()));
            }
            Clock.pause(upTo(3_000));
            if (transactions.incrementAndGet() % 10 == 0) {
                client.abort_txn(new AbortTxnRequest(txn));
            } else {
                client.commit_txn(new CommitTxnRequest(txn));
            }
            return txn;
        });
    }

    private void writeWithoutQueueing() {
        metastore.call(client -> {
            LockResponse lock = client.lock(request(0));
            if (lock.getState() == LockState.ACQUIRED) {
                Clock.pause(upTo(2_000));
            } else {
                refusals.incrementAndGet();
            }
            client.unlock(new UnlockRequest(lock.getLockid()));
            return lock;
        });
    }

    private static LockRequest request(long txn) {
        boolean reads = txn != 0 && ThreadLocalRandom.current().nextBoolean();
        LockComponent table =
                new LockComponent(reads ? LockType.SHARED_READ : LockType.EXCLUSIVE, LockLevel.TABLE, "warehouse");
        table.setTablename("t" + ThreadLocalRandom.current().nextInt(2));
        table.setOperationType(txn == 0 ? DataOperationType.NO_TXN : DataOperationType.SELECT);
        LockRequest request = new LockRequest(List.of(table), "bi", "hs2-0");
        request.setTxnid(txn);
        return request;
    }

    private static Duration upTo(int millis) {
        return Duration.ofMillis(ThreadLocalRandom.current().nextInt(millis));
    }
}
