package io.lockwatch.sql;

import static io.lockwatch.sql.LoopbackEndpoint.ORDERS;
import static io.lockwatch.sql.LoopbackEndpoint.THEN;
import static io.lockwatch.sql.LoopbackEndpoint.held;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.events.Action;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Verdict;
import io.lockwatch.sql.rows.Limits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each statement answers, and what none can do. */
class StatementsTest {
    @AutoClose
    private static final LoopbackEndpoint SERVED = new LoopbackEndpoint(Limits.DEFAULT);

    @AutoClose
    private Client client;

    @BeforeAll
    static void fill() {
        Lock dead = held("1", "tm-1", Verdict.DEAD, ORDERS);
        List<Target> two = List.of(
                new Target("sales", "orders", "at=03%3A12/kind=a", LockType.EXCLUSIVE_WRITE),
                new Target("hr", null, null, LockType.SHARED_READ));
        Lock waiter = new Lock(
                "prod",
                "2",
                LockState.WAITING,
                "7",
                two,
                LoopbackEndpoint.holder("hs2"),
                null,
                THEN,
                "1",
                List.of(),
                0,
                Verdict.HEALTHY,
                Action.NONE,
                null,
                "It waits.");
        Lock odd = held(
                "license:42",
                "o'hara\\\"; DROP TABLE locks --\n\u001b",
                Verdict.STALLED,
                new Target("default", "t", null, LockType.UNKNOWN));
        SERVED.locks = List.of(dead, waiter, odd);
        SERVED.transactions = List.of(new Transaction(
                "prod",
                "7",
                LoopbackEndpoint.holder("hs2"),
                THEN,
                Instant.ofEpochMilli(Long.MAX_VALUE),
                List.of("2"),
                Verdict.HEALTHY,
                Action.NONE,
                null,
                "Fine."));
        SERVED.events = List.of(
                Event.of("a", THEN, EventType.RELEASE_DONE, EventData.about("prod", dead, null, List.of())),
                Event.of(
                        "b",
                        THEN,
                        EventType.COMMIT_LOST,
                        EventData.aboutSwap("prod", "sales.orders", 2, "old", "new")));
    }

    @BeforeEach
    void connect() throws TException {
        client = new Client(SERVED);
    }

    @Test
    void showLocksHasHivesColumnsAndPlaceholders() throws TException {
        TOperationHandle shown = client.execute("SHOW LOCKS DATABASE Sales");

        assertThat(String.join(" ", client.columnsOf(shown)))
                .isEqualTo("lockid database table partition lock_state blocked_by lock_type transaction_id"
                        + " last_heartbeat acquired_at user hostname agent_info");
        assertThat(client.all(shown))
                .containsExactly(
                        "1.1|sales|orders|NULL|ACQUIRED|            |EXCLUSIVE|NULL|1796699564120|1796699564120|etl|tm-1|NULL",
                        "2.1|sales|orders|at=03%3A12/kind=a|WAITING|1.1|EXCL_WRITE|7|1796699564120|NULL|etl|hs2|NULL");
    }

    @Test
    void showTransactionsHasHivesColumnsAndVerdictsOnRequest() throws TException {
        assertThat(client.columnsOf(client.execute("show transactions")))
                .containsExactly("txnid", "state", "startedtime", "lastheartbeattime", "user", "host");
        assertThat(client.query("show transactions with verdicts"))
                .containsExactly("7|OPEN|1796699564120|" + Long.MAX_VALUE + "|etl|hs2|prod|healthy|Fine.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            SHOW LOCKS; # 1.1 2.1 2.2 license:42.1
            /* all */ show locks extended -- of them # 1.1 2.1 2.2 license:42.1
            SHOW LOCKS t # license:42.1
            SHOW LOCKS orders # ~~
            SHOW LOCKS `sales`.`ORDERS` EXTENDED WITH VERDICTS # 1.1 2.1
            SHOW LOCKS SCHEMA hr # 2.2
            SHOW LOCKS sales.orders PARTITION (at='03:12', kind="a") # 2.1
            SHOW DATABASES # default
            SHOW SCHEMAS LIKE 'x*' # ~~
            SHOW TABLES IN `default` # events locks transactions
            SHOW TABLES 'lo*|ev%' # events locks
            SHOW TABLES FROM sales # ~~
            SHOW VIEWS IN default # ~~
            SHOW PARTITIONS default.locks # ~~
            SHOW FUNCTIONS LIKE 'co*' # coalesce concat concat_ws count
            SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager # ~~
            """)
    void listingsGiveTheseFirstColumns(String statement, String expected) throws TException {
        assertThat(client.query(statement).stream()
                        .map(row -> row.split("\\|")[0])
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void useChoosesTheDatabaseForShowLocksAndLeavesTheTablesInReach() throws TException {
        assertThat(client.execute("USE `sales`").isHasResultSet()).isFalse();

        assertThat(client.query("SHOW LOCKS orders")).hasSize(2);
        assertThat(client.query("SELECT current_database(), COUNT(*) FROM locks"))
                .containsExactly("sales|4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            SELECT verdict, COUNT(DISTINCT id) FROM locks GROUP BY verdict ORDER BY 1 DESC LIMIT 2 # stalled|1; healthy|1
            SELECT `l`.`ID`, user, table, partition, pod FROM default.locks `l` WHERE action == "release" # 1|etl|orders|<null>|tm-1
            SELECT b.why, COUNT(DISTINCT w.id) AS waiting FROM locks w JOIN `default`.`locks` b ON b.source = w.source AND b.id = w.blocked_by GROUP BY b.why ORDER BY waiting DESC # It is dead.|1
            SELECT acquired_at, waiters > 0, 1.50, 1e3, CAST(waiters AS STRING) FROM locks WHERE id = '1' # 2026-12-08 03:12:44.120|false|1.50|1000.0|0
            SELECT id FROM locks WHERE host LIKE 'o\\'hara%' AND host RLIKE '; DROP' AND txn <=> NULL # license:42
            SELECT host FROM locks WHERE source = 'prod' AND db = 'default' # o'hara\\"; DROP TABLE locks --\\u000a\\u001b
            SELECT COUNT(*) FROM locks NATURAL JOIN transactions # 0
            SELECT COUNT(*) FROM (SELECT DISTINCT l.* FROM locks l) x # 4
            SELECT id, locks, last_heartbeat FROM transactions # 7|2|<null>
            SELECT type, lock_id, verdict, subject, lost FROM events ORDER BY time, id # io.lockwatch.release.done|1|dead|sales.orders|<null>; io.lockwatch.commit.lost|<null>|<null>|sales.orders|2
            SELECT DISTINCT from_unixtime(unix_timestamp(time), 'yyyy-MM-dd HH:00') AS hour, date_format(time, 'EEE'), hour(time) FROM events # 2026-12-08 03:00|Tue|3
            SELECT MAX(time + INTERVAL '1' HOUR), MAX(CAST(time AS DATE)) AS day FROM events WHERE time > CAST('2026-12-08 03:12:44.000000' AS TIMESTAMP) # 2026-12-08 04:12:44.120|2026-12-08
            WITH r AS (SELECT ROW_NUMBER() OVER (PARTITION BY db ORDER BY id) n FROM locks) SELECT MAX(n) FROM r # 2
            """)
    void selects(String statement, String rows) throws TException {
        assertThat(String.join("; ", client.query(statement))).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {"locks", "transactions", "events"})
    void describeNamesTheColumnsThatSelectGives(String table) throws TException {
        List<String> selected = client.columnsOf(client.execute("SELECT * FROM " + table));

        assertThat(selected).contains("source", "id", "pod", "verdict", "why");
        assertThat(client.query("SHOW COLUMNS IN " + table)).isEqualTo(selected);
        assertThat(client.query("DESCRIBE default." + table))
                .hasSameSizeAs(selected)
                .contains("exited_at|timestamp|");
    }

    @Test
    void theEngineKnowsEachListedFunction() throws TException {
        List<String> functions = client.query("SHOW FUNCTIONS");

        assertThat(functions).isNotEmpty().allSatisfy(name -> {
            String call = name.equals("current_database") ? "current_database() + ,)" : name + "(,)";
            assertThatThrownBy(() -> client.query("SELECT " + call)).hasMessageContaining("Syntax error");
        });
        assertThatThrownBy(() -> client.query("SELECT nonesuch(,)"))
                .hasMessageContaining("Function \"nonesuch\" not found");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM locks",
                "insert overwrite table locks select 1",
                "/* x */ DROP TABLE locks",
                "UNLOCK TABLE sales.orders",
                "ABORT TRANSACTIONS 7",
                "CREATE ALIAS quit FOR 'java.lang.System.exit'",
                "WITH x AS (SELECT 1) DELETE FROM locks",
                "SELECT * FROM OLD TABLE (DELETE FROM locks)"
            })
    void whatWritesIsRefused(String statement) {
        assertThatThrownBy(() -> client.query(statement)).hasMessageStartingWith("25006 This endpoint is read-only");
    }

    @Test
    void aQueryReachesNoFileNoSocketAndNoJavaCode(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret.csv"), "header\nvalue\n");
        Path written = folder.resolve("written");
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Stream<String> selected = Stream.of(
                    "FILE_READ('%s', 'UTF-8')".formatted(secret),
                    "* FROM CSVREAD('%s')".formatted(secret),
                    "* FROM CSVREAD('%s')".formatted(written),
                    "FILE_WRITE('text', '%s')".formatted(written),
                    "CSVWRITE('%s', 'SELECT 1')".formatted(written),
                    "* FROM LINK_SCHEMA('x', '', 'jdbc:h2:tcp://127.0.0.1:%d/x;NETWORK_TIMEOUT=500', '', '', 'y')"
                            .formatted(other.getLocalPort()),
                    "* FROM LINK_SCHEMA('x', 'java.lang.String', 'jdbc:none', '', '', 'y')");

            assertThat(selected)
                    .allSatisfy(text -> assertThatThrownBy(() -> client.query("SELECT " + text))
                            .hasMessageStartingWith("42501 A query cannot reach files, the network or Java code"));
            assertThat(written).doesNotExist();
            other.setSoTimeout(1);
            assertThatThrownBy(other::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void theEngineHasNoneOfTheWatchdogsEnvironment() throws Exception {
        client.query("SELECT 1");

        assertThat(System.getenv()).isNotEmpty();
        assertThat(ProcessHandle.current().children())
                .isNotEmpty()
                .allSatisfy(engine -> assertThat(
                                Files.readAllBytes(Path.of("/proc", Long.toString(engine.pid()), "environ")))
                        .isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            ~~ # Expected SELECT, SHOW, DESCRIBE, USE or SET, but found nothing
            SHOW COMPACTIONS # Expected LOCKS, TRANSACTIONS
            SHOW LOCKS a b # Expected the end of the statement, but found 'b'
            SELECT 'a # The ' at character 8 is never closed
            SELECT 1; DELETE FROM locks # more than one statement
            SELECT $$;$$ # more than one statement
            SELECT nonesuch FROM locks # Column "nonesuch" not found. DESCRIBE lists
            SELECT * FROM hive_locks # Table not found hive_locks. The tables are
            DESCRIBE sales.locks # Table not found sales.locks
            SELECT 1 / (x - 2) FROM SYSTEM_RANGE(1, 3) r (x) # Division by zero
            """)
    void aMistakeIsNamedAndTheSessionGoesOn(String statement, String message) throws TException {
        assertThatThrownBy(() -> client.query(statement)).hasMessageContaining(message);
        assertThat(client.query("SELECT 1")).containsExactly("1");
    }

    @Test
    void aLongLiteralTakesNoStack() throws TException {
        assertThat(client.query("SELECT LENGTH('" + "a\\'".repeat(30_000) + "')"))
                .containsExactly("60000");
    }
}
