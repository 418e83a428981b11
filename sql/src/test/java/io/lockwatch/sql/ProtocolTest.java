package io.lockwatch.sql;

import static org.apache.hive.service.rpc.thrift.TFetchOrientation.FETCH_FIRST;
import static org.apache.hive.service.rpc.thrift.TFetchOrientation.FETCH_NEXT;
import static org.apache.hive.service.rpc.thrift.TFetchOrientation.FETCH_PRIOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockwatch.sql.rows.Limits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TDownloadDataReq;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoType;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TSetClientInfoReq;
import org.apache.hive.service.rpc.thrift.TStatusCode;
import org.apache.hive.service.rpc.thrift.TUploadDataReq;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls of TCLIService, one by one. */
class ProtocolTest {
    private static final int ROWS = 0;
    private static final int LOG = 1;

    @AutoClose
    private final LoopbackEndpoint endpoint = new LoopbackEndpoint(Limits.DEFAULT);

    @AutoClose
    private Client client;

    @BeforeEach
    void connect() throws TException {
        endpoint.locks = LoopbackEndpoint.healthy(5, "writer");
        client = new Client(endpoint);
    }

    @Test
    void pastTheEndEveryFetchIsEmptyAndOnlyFetchFirstRewinds() throws TException {
        TOperationHandle shown = client.execute("SHOW LOCKS");

        assertThat(fetch(shown, FETCH_NEXT, 3)).isEqualTo("1.1 2.1 3.1 and more");
        assertThat(fetch(shown, FETCH_NEXT, 2)).isEqualTo("4.1 5.1");
        for (int i = 0; i < 3; i++) {
            assertThat(client.fetch(shown, FETCH_NEXT, 3, ROWS).getResults().getColumns())
                    .hasSize(13)
                    .allMatch(column -> column.getStringVal().getValues().isEmpty());
        }
        assertThatThrownBy(() -> fetch(shown, FETCH_PRIOR, 1)).hasMessageContaining("not supported");
        assertThat(fetch(shown, FETCH_FIRST, 1)).isEqualTo("1.1 and more");
        assertThat(fetch(shown, FETCH_NEXT, 9)).isEqualTo("2.1 3.1 4.1 5.1");
    }

    @Test
    void eachOperationAndEachLogHasItsOwnCursor() throws TException {
        endpoint.warnings = List.of("prod: The database is away.");
        TOperationHandle first = client.execute("SHOW LOCKS");
        assertThat(fetch(first, FETCH_NEXT, 2)).isEqualTo("1.1 2.1 and more");
        TOperationHandle second = client.execute("SHOW LOCKS");

        assertThat(fetch(second, FETCH_NEXT, 1)).isEqualTo("1.1 and more");
        assertThat(Client.rowsOf(client.fetch(first, FETCH_FIRST, 9, LOG)))
                .containsExactly("WARN  : prod: The database is away.");
        assertThat(Client.rowsOf(client.fetch(first, FETCH_NEXT, 9, LOG))).isEmpty();
        assertThat(fetch(first, FETCH_NEXT, 1)).isEqualTo("3.1 and more");
    }

    @Test
    void whatIsClosedIsGoneAndAHandleNeedsItsSecret() throws TException {
        TOperationHandle closed = client.execute("SHOW LOCKS");
        TOperationHandle orphan = client.execute("SHOW LOCKS");
        TOperationHandle guessed = orphan.deepCopy();
        guessed.getOperationId().setSecret(new byte[16]);

        client.close(closed);
        assertThatThrownBy(() -> client.stateOf(closed)).hasMessageContaining("operation was closed");
        assertThatThrownBy(() -> client.stateOf(guessed)).hasMessageContaining("operation was closed");
        assertThat(client.stateOf(orphan)).isEqualTo(TOperationState.FINISHED_STATE);

        Client.check(
                client.calls.CloseSession(new TCloseSessionReq(client.session)).getStatus());
        assertThatThrownBy(() -> client.stateOf(orphan)).hasMessageContaining("operation was closed");
        assertThatThrownBy(() -> client.execute("SHOW LOCKS")).hasMessageContaining("session was closed");
    }

    @ParameterizedTest
    @CsvSource({"4, ERROR_STATUS", "5, SUCCESS_STATUS", "10, SUCCESS_STATUS"})
    void speaksTheClientsVersionFromTheSixthOn(int number, TStatusCode expected) throws TException {
        TProtocolVersion version = TProtocolVersion.findByValue(number);

        TOpenSessionResp reply = client.calls.OpenSession(new TOpenSessionReq(version));

        assertThat(reply.getStatus().getStatusCode()).isEqualTo(expected);
        assertThat(reply.getServerProtocolVersion()).isEqualTo(version);
    }

    @Test
    void getInfoAnswersOrDeclinesEveryQuestion() throws TException {
        List<String> answers = new ArrayList<>();
        for (TGetInfoType type : TGetInfoType.values()) {
            TGetInfoResp reply = client.calls.GetInfo(new TGetInfoReq(client.session, type));
            if (reply.getStatus().getStatusCode() == TStatusCode.SUCCESS_STATUS) {
                answers.add(type + "=" + reply.getInfoValue().getFieldValue());
            } else {
                assertThat(reply.getStatus().getSqlState()).isEqualTo("0A000");
            }
        }

        assertThat(answers)
                .contains(
                        "CLI_DBMS_NAME=lockwatch",
                        "CLI_DBMS_VER=1.2.3",
                        "CLI_USER_NAME=ann",
                        "CLI_DATA_SOURCE_READ_ONLY=Y")
                .anyMatch(answer -> answer.startsWith("CLI_ODBC_KEYWORDS="));
    }

    @Test
    void metadataCallsHaveJdbcsColumns() throws TException {
        TCLIService.Client calls = client.calls;
        TSessionHandle session = client.session;
        TGetColumnsReq columns = new TGetColumnsReq(session);
        columns.setTableName("l_cks");
        columns.setColumnName("blocked\\_by");
        TGetTablesReq views = new TGetTablesReq(session);
        views.setTableTypes(List.of("VIEW"));

        assertThat(List.of(
                        shape(calls.GetCatalogs(new TGetCatalogsReq(session)).getOperationHandle()),
                        shape(calls.GetSchemas(new TGetSchemasReq(session)).getOperationHandle()),
                        shape(calls.GetTableTypes(new TGetTableTypesReq(session))
                                .getOperationHandle()),
                        shape(calls.GetTables(new TGetTablesReq(session)).getOperationHandle()),
                        shape(calls.GetTables(views).getOperationHandle()),
                        shape(calls.GetColumns(columns).getOperationHandle()),
                        shape(calls.GetTypeInfo(new TGetTypeInfoReq(session)).getOperationHandle()),
                        shape(calls.GetFunctions(new TGetFunctionsReq(session, "m%"))
                                .getOperationHandle()),
                        shape(calls.GetPrimaryKeys(new TGetPrimaryKeysReq(session))
                                .getOperationHandle()),
                        shape(calls.GetCrossReference(new TGetCrossReferenceReq(session))
                                .getOperationHandle())))
                .containsExactly("0x1", "1x2", "1x1", "3x10", "0x10", "1x23", "8x18", "2x6", "0x6", "0x14");
    }

    @Test
    void theRemainingCallsAreAnsweredOrCleanlyDeclined() throws TException {
        TCLIService.Client calls = client.calls;
        TSessionHandle session = client.session;

        assertThat(List.of(
                        calls.GetDelegationToken(new TGetDelegationTokenReq(session, "a", "b"))
                                .getStatus(),
                        calls.RenewDelegationToken(new TRenewDelegationTokenReq(session, "a"))
                                .getStatus(),
                        calls.CancelDelegationToken(new TCancelDelegationTokenReq(session, "a"))
                                .getStatus(),
                        calls.DownloadData(new TDownloadDataReq(session)).getStatus()))
                .allSatisfy(status -> assertThat(status.getErrorMessage()).contains("not supported"));
        assertThat(calls.UploadData(new TUploadDataReq(session, ByteBuffer.allocate(1)))
                        .getStatus()
                        .getErrorMessage())
                .contains("read-only");
        Client.check(calls.SetClientInfo(new TSetClientInfoReq(session)).getStatus());
        assertThat(calls.GetQueryId(new TGetQueryIdReq(client.execute("SHOW LOCKS")))
                        .getQueryId())
                .startsWith("lockwatch_");
    }

    private String shape(TOperationHandle operation) throws TException {
        int columns = client.columnsOf(operation).size();
        return client.all(operation).size() + "x" + columns;
    }

    private String fetch(TOperationHandle operation, TFetchOrientation direction, int count) throws TException {
        TFetchResultsResp batch = client.fetch(operation, direction, count, ROWS);
        return String.join(
                        " ",
                        batch.getResults().getColumns().get(0).getStringVal().getValues())
                + (batch.isHasMoreRows() ? " and more" : "");
    }
}
