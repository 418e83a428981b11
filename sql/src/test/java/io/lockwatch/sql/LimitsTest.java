package io.lockwatch.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lockwatch.sql.rows.Limits;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one client can use up, and that the next is served all the same. */
@Timeout(50)
class LimitsTest {
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final Duration SHORT = Duration.ofSeconds(1);

    @AutoClose
    private final LoopbackEndpoint endpoint = new LoopbackEndpoint(LoopbackEndpoint.small(LONG, LONG));

    @AutoClose
    private Client client;

    @BeforeEach
    void connect() throws TException {
        client = new Client(endpoint);
    }

    @Test
    void aWrongPasswordIsRefusedAndNoPasswordIsOnlyForLoopback() {
        assertThatThrownBy(() -> new Client(endpoint, "open-sesam"))
                .hasMessageContaining("The password is wrong")
                .hasMessageNotContaining("sesam");
        assertThatThrownBy(() -> new Access(new InetSocketAddress(0), List::of, Optional.empty()))
                .hasMessageContaining("needs a password");
    }

    @Test
    void anEndlessQueryHoldsUpNoListingAndCancelKillsIt() throws TException {
        TOperationHandle endless = client.begin(Client.ENDLESS);
        ProcessHandle engine = awaitEngine();
        List<TOperationHandle> waiting = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            waiting.add(client.begin(Client.ENDLESS));
        }

        assertThatThrownBy(() -> client.begin("SELECT 1")).hasMessageContaining("32 queries are waiting");
        assertThat(client.query("SHOW SCHEMAS")).containsExactly("default");
        assertThat(client.stateOf(endless)).isEqualTo(TOperationState.RUNNING_STATE);

        for (TOperationHandle operation : waiting) {
            client.close(operation);
        }
        try (Client other = new Client(endpoint)) {
            Client.check(other.calls.CancelOperation(new TCancelOperationReq(endless))
                    .getStatus());
        }
        assertThat(client.stateOf(endless)).isEqualTo(TOperationState.CANCELED_STATE);
        assertThat(engine.onExit()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aQueryEndsWithItsConnection() throws TException {
        client.begin(Client.ENDLESS);
        ProcessHandle engine = awaitEngine();

        client.close();

        assertThat(engine.onExit()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aQueryIsStoppedAtTheShorterOfTheTwoTimeLimits() throws TException {
        try (LoopbackEndpoint hasty = new LoopbackEndpoint(Limits.withEngine(SHORT, 48));
                Client patient = new Client(hasty)) {
            TExecuteStatementReq request = new TExecuteStatementReq(patient.session, Client.ENDLESS);
            request.setQueryTimeout(3_600);
            request.setRunAsync(true);
            TOperationHandle overServersLimit = patient.execute(request);
            request.setSessionHandle(client.session);
            request.setQueryTimeout(1);
            TOperationHandle overClientsLimit = client.execute(request);

            assertThatThrownBy(() -> patient.all(overServersLimit)).hasMessageContaining("time limit of 1s");
            assertThatThrownBy(() -> client.all(overClientsLimit)).hasMessageContaining("time limit of 1s");
            await().until(() -> ProcessHandle.current().children().findAny().isEmpty());
        }
    }

    @Test
    void aQueryThatRunsOutOfMemoryEndsOnlyTheEngine() throws TException {
        assertThatThrownBy(() -> client.query("SELECT LENGTH(REPEAT('x', 100000000))"))
                .hasMessageContaining("raise sql.engine-memory");
        assertThatThrownBy(() -> client.query("SELECT REPEAT('x', 300000)"))
                .hasMessageContaining("A row is larger than 256 KiB");
        assertThatThrownBy(() -> client.query("SELECT 1 FROM SYSTEM_RANGE(1, 1000000000000)"))
                .hasMessageContaining("more than 20000 rows");
        assertThat(client.query("SELECT 1")).containsExactly("1");
    }

    @Test
    void resultsAreBoundedAloneAndTogetherAndGiveTheirMemoryBack() throws TException {
        endpoint.locks = LoopbackEndpoint.healthy(1_000, "h".repeat(1_000));
        assertThatThrownBy(() -> client.execute("SHOW LOCKS")).hasMessageContaining("larger than 1 MiB");

        endpoint.locks = endpoint.locks.subList(0, 800);
        TOperationHandle first = client.execute("SHOW LOCKS");
        TOperationHandle second = client.execute("SHOW LOCKS");
        assertThatThrownBy(() -> client.execute("SHOW LOCKS")).hasMessageContaining("Open results fill the memory");
        assertThat(Client.rowsOf(client.fetch(second, TFetchOrientation.FETCH_NEXT, 800, 0)))
                .hasSizeBetween(1, 256);

        client.close(first);
        assertThat(client.query("SHOW LOCKS")).hasSize(800);
    }

    @Test
    void connectionsSessionsAndOperationsAreCounted() throws TException {
        for (int i = 0; i < 40; i++) {
            client.execute("SHOW SCHEMAS");
        }
        assertThatThrownBy(() -> client.execute("SHOW SCHEMAS")).hasMessageContaining("40 open statements");
        try (Client second = new Client(endpoint);
                Client third = new Client(endpoint)) {
            assertThatThrownBy(() -> new Client(endpoint)).hasMessageContaining("All 3 connections are in use");
            second.openSession();
            assertThatThrownBy(third::openSession).hasMessageContaining("All 4 sessions are in use");
        }
        await().ignoreExceptions().untilAsserted(() -> new Client(endpoint).close());
    }

    @Test
    void whatIsLeftIdleIsClosed() throws Exception {
        try (LoopbackEndpoint strict = new LoopbackEndpoint(LoopbackEndpoint.small(SHORT, SHORT));
                Socket silent = connect(strict);
                Client idle = new Client(strict);
                Client busy = new Client(strict)) {
            TOperationHandle forgotten = busy.execute("SHOW SCHEMAS");
            TSessionHandle spare = busy.openSession();

            await().during(SHORT.plusMillis(500))
                    .until(() -> busy.query("SHOW SCHEMAS").size() == 1);

            assertThatThrownBy(() -> busy.stateOf(forgotten)).hasMessageContaining("unused for 1s");
            assertThatThrownBy(() -> busy.execute(new TExecuteStatementReq(spare, "USE a")))
                    .hasMessageContaining("unused for 1s");
            assertThatThrownBy(idle::openSession).isInstanceOf(TTransportException.class);
            assertThat(isClosed(silent)).isTrue();
        }
    }

    @Test
    void aPatternTakesLittleTime() throws TException {
        assertThat(client.query("SHOW FUNCTIONS '" + "*".repeat(200) + "!'")).isEmpty();
        assertThatThrownBy(() -> client.query("SHOW TABLES '" + "a|".repeat(200) + "'"))
                .hasMessageContaining("at most 256");
    }

    @Test
    void aLongRequestIsRefusedAndTheSessionGoesOn() throws TException {
        assertThatThrownBy(() -> client.query("SHOW SCHEMAS" + " ".repeat(5_000)))
                .hasMessageContaining("larger than 4 KiB");
        assertThat(client.query("SHOW SCHEMAS")).containsExactly("default");
    }

    @ParameterizedTest
    @CsvSource({
        "false, 474554202f20485454502f312e310d0a0d0a", // HTTP
        "false, 800100010000000b4f70656e53657373696f6e", // Thrift without SASL
        "false, 0100100000", // a login of 1 MiB
        "false, 0100000001470200000003006100", // another mechanism
        "true, 10000000", // a frame of 256 MiB
        "true, ffffffff",
        "true, 000000088001000110000000", // a method's name of 256 MiB
    })
    void garbageCostsItsOwnConnectionAndNothingElse(boolean afterLogin, String hex) throws Exception {
        try (Socket socket = connect(endpoint)) {
            if (afterLogin) {
                logIn(socket);
            }
            socket.getOutputStream().write(HexFormat.of().parseHex(hex));

            assertThat(isClosed(socket)).isTrue();
        }
        assertThat(client.query("SHOW SCHEMAS")).containsExactly("default");
    }

    @Test
    void idleConnectionsCannotKeepALoginOut() throws Exception {
        try (Socket oldest = connect(endpoint);
                Socket second = connect(endpoint);
                Socket third = connect(endpoint);
                Client member = new Client(endpoint)) {
            assertThat(member.query("SHOW SCHEMAS")).containsExactly("default");
            assertThat(isClosed(oldest)).isTrue();
            logIn(third);
            second.getOutputStream().write(0);
            assertThat(isClosed(second)).isTrue();
        }
    }

    private static ProcessHandle awaitEngine() {
        return await().pollDelay(Duration.ZERO)
                .until(() -> ProcessHandle.current().children().findAny(), Optional::isPresent)
                .orElseThrow();
    }

    private static Socket connect(LoopbackEndpoint endpoint) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), endpoint.port());
        socket.setSoTimeout(10_000);
        return socket;
    }

    private static void logIn(Socket socket) throws IOException {
        String claim = "\0ann\0" + LoopbackEndpoint.PASSWORD;
        DataOutputStream out = new DataOutputStream(socket.getOutputStream());
        out.writeBytes("\1\0\0\0\5PLAIN\2");
        out.writeInt(claim.length());
        out.writeBytes(claim);
        assertThat(socket.getInputStream().readNBytes(5)).containsExactly(5, 0, 0, 0, 0);
    }

    private static boolean isClosed(Socket socket) throws IOException {
        try {
            socket.getInputStream().readAllBytes();
            return true;
        } catch (SocketException reset) {
            return true;
        } catch (SocketTimeoutException stillOpen) {
            return false;
        }
    }
}
