package io.lockwatch.sql;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataResp;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;

/** Hive's generated client over libthrift's SASL transport, with one session. An error status is thrown. */
final class Client implements AutoCloseable {
    /** A query that would run for hours. */
    static final String ENDLESS =
            "SELECT SUM(MOD(a.x * b.x, 7)) FROM SYSTEM_RANGE(1, 900000) a (x), SYSTEM_RANGE(1, 900000) b (x)";

    final TCLIService.Client calls;
    final TSessionHandle session;

    private final TTransport transport;

    Client(LoopbackEndpoint endpoint) throws TException {
        this(endpoint, LoopbackEndpoint.PASSWORD);
    }

    Client(LoopbackEndpoint endpoint, String password) throws TException {
        try {
            transport = new TSaslClientTransport(
                    "PLAIN",
                    null,
                    null,
                    null,
                    Map.of(),
                    callbacks -> logIn(callbacks, password),
                    new TSocket("127.0.0.1", endpoint.port(), 60_000));
        } catch (IOException e) {
            throw new TException(e);
        }
        transport.open();
        calls = new TCLIService.Client(new TBinaryProtocol(transport));
        session = openSession();
    }

    static void check(TStatus status) throws TException {
        if (status.getStatusCode() != TStatusCode.SUCCESS_STATUS) {
            throw new TException(status.getSqlState() + " " + status.getErrorMessage());
        }
    }

    TSessionHandle openSession() throws TException {
        TOpenSessionResp reply = calls.OpenSession(new TOpenSessionReq());
        check(reply.getStatus());
        return reply.getSessionHandle();
    }

    TOperationHandle execute(String statement) throws TException {
        return execute(new TExecuteStatementReq(session, statement));
    }

    /** Does not wait for its end. */
    TOperationHandle begin(String statement) throws TException {
        TExecuteStatementReq request = new TExecuteStatementReq(session, statement);
        request.setRunAsync(true);
        return execute(request);
    }

    TOperationHandle execute(TExecuteStatementReq request) throws TException {
        TExecuteStatementResp reply = calls.ExecuteStatement(request);
        check(reply.getStatus());
        return reply.getOperationHandle();
    }

    /** Each row's values, with bars between them. */
    List<String> query(String statement) throws TException {
        return all(execute(statement));
    }

    /** Reads an operation to its end, and closes it. */
    List<String> all(TOperationHandle operation) throws TException {
        List<String> rows = new ArrayList<>();
        TFetchResultsResp batch;
        do {
            batch = fetch(operation, TFetchOrientation.FETCH_NEXT, 1_000, 0);
            rows.addAll(rowsOf(batch));
        } while (batch.isHasMoreRows());
        close(operation);
        return rows;
    }

    List<String> columnsOf(TOperationHandle operation) throws TException {
        TGetResultSetMetadataResp reply = calls.GetResultSetMetadata(new TGetResultSetMetadataReq(operation));
        check(reply.getStatus());
        return reply.getSchema().getColumns().stream()
                .map(TColumnDesc::getColumnName)
                .toList();
    }

    TFetchResultsResp fetch(TOperationHandle operation, TFetchOrientation direction, int count, int type)
            throws TException {
        TFetchResultsReq request = new TFetchResultsReq(operation, direction, count);
        request.setFetchType((short) type);
        TFetchResultsResp reply = calls.FetchResults(request);
        check(reply.getStatus());
        return reply;
    }

    TOperationState stateOf(TOperationHandle operation) throws TException {
        TGetOperationStatusResp reply = calls.GetOperationStatus(new TGetOperationStatusReq(operation));
        check(reply.getStatus());
        return reply.getOperationState();
    }

    void close(TOperationHandle operation) throws TException {
        check(calls.CloseOperation(new TCloseOperationReq(operation)).getStatus());
    }

    /** Drops the connection without a word. */
    @Override
    public void close() {
        transport.close();
    }

    static List<String> rowsOf(TFetchResultsResp batch) {
        List<List<String>> columns =
                batch.getResults().getColumns().stream().map(Client::valuesOf).toList();
        return IntStream.range(0, columns.isEmpty() ? 0 : columns.get(0).size())
                .mapToObj(row -> columns.stream().map(column -> column.get(row)).collect(Collectors.joining("|")))
                .toList();
    }

    private static List<String> valuesOf(TColumn column) {
        return switch (column.getSetField()) {
            case BOOL_VAL ->
                shown(column.getBoolVal().getValues(), column.getBoolVal().getNulls());
            case I32_VAL ->
                shown(column.getI32Val().getValues(), column.getI32Val().getNulls());
            case I64_VAL ->
                shown(column.getI64Val().getValues(), column.getI64Val().getNulls());
            case DOUBLE_VAL ->
                shown(column.getDoubleVal().getValues(), column.getDoubleVal().getNulls());
            default ->
                shown(column.getStringVal().getValues(), column.getStringVal().getNulls());
        };
    }

    private static List<String> shown(List<?> values, byte[] nulls) {
        BitSet gaps = BitSet.valueOf(nulls);
        return IntStream.range(0, values.size())
                .mapToObj(row -> gaps.get(row) ? "<null>" : values.get(row).toString())
                .toList();
    }

    private static void logIn(Callback[] callbacks, String password) {
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
                name.setName("ann");
            } else if (callback instanceof PasswordCallback secret) {
                secret.setPassword(password.toCharArray());
            }
        }
    }
}
