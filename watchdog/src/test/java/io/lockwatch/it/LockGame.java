package io.lockwatch.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;

/**
 * For random requests, lockwatch and a real metastore agree on who waits. Before 4.0, a conflict that is to be ignored ends
 * the metastore's check and grants the lock, so there the requests have one part, in no transaction, on no whole database.
 */
final class LockGame {
    private final Random random = new Random(2301);
    private final Map<Boolean, Integer> answers = new HashMap<>();

    private final Set<Long> granted = new HashSet<>();
    private final HiveMetastore metastore;
    private final HiveRelease release;
    private final JdbcMetastore database;
    private final boolean ignoresCase;

    LockGame(HiveMetastore metastore, HiveRelease release, JdbcMetastore database, boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
        this.metastore = metastore;
        this.release = release;
        this.database = database;
    }

    void play(int rounds) {
        for (int round = 0; round < rounds; round++) {
            metastore.call(this::playRound);
        }
        assertThat(answers.get(true)).as("requests that waited").isGreaterThan(rounds);
        assertThat(answers.get(false)).as("requests that did not").isGreaterThan(rounds);
    }

    private boolean playRound(ThriftHiveMetastore.Client client) throws TException {
        String db = Stack.unique("graph");
        long txn = client.open_txns(new OpenTxnRequest(1, "etl", "host"))
                .getTxn_ids()
                .get(0);
        List<Long> ids = new ArrayList<>();
        List<Long> plain = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            LockRequest request = new LockRequest(
                    Stream.generate(() -> component(db))
                            .limit(random.nextInt(4) == 0 && !release.isBefore4() ? 2 : 1)
                            .toList(),
                    "etl",
                    "host");
            boolean inTxn = !release.isBefore4() && random.nextInt(3) == 0;
            LockResponse response = client.lock(inTxn ? withTxn(request, txn) : request);
            compare(response);
            (inTxn ? ids : plain).add(response.getLockid());
        }
        ids.addAll(plain);
        for (long leaving : plain) {
            client.unlock(new UnlockRequest(leaving));
            ids.remove(leaving);
            if (!ids.isEmpty()) {
                compareRecheck(client, ids.get(random.nextInt(ids.size())));
            }
        }
        client.abort_txn(new AbortTxnRequest(txn));
        return true;
    }

    private void compareRecheck(ThriftHiveMetastore.Client client, long id) throws TException {
        // On 2.3 a waiter that was passed is granted later all the same, so a lock that is held may have a conflict.
        if (release != HiveRelease.V2_3_9 || !granted.contains(id)) {
            compare(client.check_lock(new CheckLockRequest(id)));
        }
    }

    /** The row is read as waiting whatever the metastore has decided, so that lockwatch has to decide for itself. */
    private void compare(LockResponse response) {
        long id = response.getLockid();
        LockTable table = new LockTable();
        Snapshot read = LabException.call("Cannot read", database::readAll);
        List<LockRow> rows = read.locks().stream()
                .map(row -> row.id() == id ? asWaiting(row) : row)
                .toList();
        table.replaceAll(new Snapshot(rows, List.of(), List.of(), read.clock(), false, false, 0, read.version()));
        boolean waits = response.getState() == LockState.WAITING;

        assertThat(table.graph()
                        .blockerOf(table.locksAfter(id - 1).findFirst().orElseThrow())
                        .isPresent())
                .as("lock %d waits, among %s", id, table.locksAfter(0).toList())
                .isEqualTo(waits);
        answers.merge(waits, 1, Integer::sum);
        if (!waits) {
            granted.add(id);
        }
    }

    private static LockRow asWaiting(LockRow row) {
        return Row.lock(row.id(), 1)
                .part(row.part())
                .txn(row.txn())
                .on(row.db(), row.table(), row.partition())
                .type(row.type())
                .waiting()
                .build();
    }

    private static LockRequest withTxn(LockRequest request, long txn) {
        request.setTxnid(txn);
        return request;
    }

    private LockComponent component(String db) {
        LockType type = List.of(
                        LockType.SHARED_READ,
                        LockType.SHARED_READ,
                        LockType.SHARED_WRITE,
                        release.isBefore4() ? LockType.SHARED_WRITE : LockType.EXCL_WRITE,
                        LockType.EXCLUSIVE)
                .get(random.nextInt(5));
        LockLevel level = List.of(
                        release.isBefore4() ? LockLevel.TABLE : LockLevel.DB,
                        LockLevel.TABLE,
                        LockLevel.TABLE,
                        LockLevel.PARTITION,
                        LockLevel.PARTITION)
                .get(random.nextInt(5));
        LockComponent component = new LockComponent(type, level, db);
        component.setOperationType(DataOperationType.NO_TXN);
        if (level != LockLevel.DB) {
            component.setTablename(
                    List.of("t", release == HiveRelease.V2_3_9 ? "t" : "T", "u").get(random.nextInt(3)));
        }
        if (level == LockLevel.PARTITION) {
            // Only MySQL takes two spellings for one partition.
            component.setPartitionname(
                    List.of("day=a", ignoresCase ? "day=A" : "day=a", "day=b").get(random.nextInt(3)));
        }
        return component;
    }
}
