package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.Row;
import io.lockwatch.core.locks.Change;
import io.lockwatch.core.locks.LockRow;
import io.lockwatch.core.locks.LockTable;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.mysql.MySqlMetastore;
import io.lockwatch.service.SystemTicker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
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
import org.junit.jupiter.api.Test;

/** For random requests, lockwatch and a real metastore agree on who waits. */
class BlockingGraphIT {
    private final Random random = new Random(2301);
    private final Map<Boolean, Integer> answers = new HashMap<>();

    @Test
    void agreesWithTheMetastoreAsLocksComeAndGo() {
        HiveMetastore metastore = LAB.metastore();
        try (MySqlMetastore database = new MySqlMetastore(
                DatabaseLogin.of(LAB.mysql().url("hive"), Optional.of("root"), Optional.empty()),
                SystemTicker.INSTANCE)) {
            for (int round = 0; round < 60; round++) {
                metastore.call(client -> playRound(client, database));
            }
        }
        assertThat(answers.get(true)).as("requests that waited").isGreaterThan(100);
        assertThat(answers.get(false)).as("requests that did not").isGreaterThan(100);
    }

    private boolean playRound(ThriftHiveMetastore.Client client, MySqlMetastore database) throws TException {
        String db = Stack.unique("graph");
        long txn = client.open_txns(new OpenTxnRequest(1, "etl", "host"))
                .getTxn_ids()
                .get(0);
        List<Long> ids = new ArrayList<>();
        List<Long> plain = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            LockRequest request = new LockRequest(
                    Stream.generate(() -> component(db))
                            .limit(random.nextInt(4) == 0 ? 2 : 1)
                            .toList(),
                    "etl",
                    "host");
            boolean inTxn = random.nextInt(3) == 0;
            LockResponse response = client.lock(inTxn ? withTxn(request, txn) : request);
            compare(database, response);
            (inTxn ? ids : plain).add(response.getLockid());
        }
        ids.addAll(plain);
        for (long leaving : plain) {
            client.unlock(new UnlockRequest(leaving));
            ids.remove(leaving);
            if (!ids.isEmpty()) {
                compareRecheck(client, database, ids.get(random.nextInt(ids.size())));
            }
        }
        client.abort_txn(new AbortTxnRequest(txn));
        return true;
    }

    private void compareRecheck(ThriftHiveMetastore.Client client, MySqlMetastore database, long id) throws TException {
        compare(database, client.check_lock(new CheckLockRequest(id)));
    }

    /** The row is read as waiting whatever the metastore has decided, so that lockwatch has to decide for itself. */
    private void compare(MySqlMetastore database, LockResponse response) {
        long id = response.getLockid();
        LockTable table = new LockTable();
        table.apply(LabException.call("Cannot read", database::readAll).locks().stream()
                .<Change>map(row -> new Change.PutLock(row.id() == id ? asWaiting(row) : row))
                .toList());
        boolean waits = response.getState() == LockState.WAITING;

        assertThat(table.graph()
                        .blockerOf(table.locksAfter(id - 1).findFirst().orElseThrow())
                        .isPresent())
                .as("lock %d waits, among %s", id, table.locksAfter(0).toList())
                .isEqualTo(waits);
        answers.merge(waits, 1, Integer::sum);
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
                        LockType.EXCL_WRITE,
                        LockType.EXCLUSIVE)
                .get(random.nextInt(5));
        LockLevel level = List.of(
                        LockLevel.DB, LockLevel.TABLE, LockLevel.TABLE, LockLevel.PARTITION, LockLevel.PARTITION)
                .get(random.nextInt(5));
        LockComponent component = new LockComponent(type, level, db);
        component.setOperationType(DataOperationType.NO_TXN);
        if (level != LockLevel.DB) {
            component.setTablename(List.of("t", "T", "u").get(random.nextInt(3)));
        }
        if (level == LockLevel.PARTITION) {
            component.setPartitionname(List.of("day=a", "day=A", "day=b").get(random.nextInt(3)));
        }
        return component;
    }
}
