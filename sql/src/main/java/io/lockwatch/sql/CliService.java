package io.lockwatch.sql;

import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.Relation;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hive.service.rpc.thrift.TCancelOperationReq;
import org.apache.hive.service.rpc.thrift.TCancelOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseOperationReq;
import org.apache.hive.service.rpc.thrift.TCloseOperationResp;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TExecuteStatementReq;
import org.apache.hive.service.rpc.thrift.TExecuteStatementResp;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TFetchResultsReq;
import org.apache.hive.service.rpc.thrift.TFetchResultsResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusReq;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TGetQueryIdReq;
import org.apache.hive.service.rpc.thrift.TGetQueryIdResp;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataReq;
import org.apache.hive.service.rpc.thrift.TGetResultSetMetadataResp;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TSetClientInfoReq;
import org.apache.hive.service.rpc.thrift.TSetClientInfoResp;
import org.apache.hive.service.rpc.thrift.TStatus;

/** HiveServer2's calls for sessions and operations, as one logged-in connection sees them. */
final class CliService extends MetadataCalls implements AutoCloseable {
    /** The first version of the protocol that sends results column by column. */
    private static final TProtocolVersion OLDEST = TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V6;

    /** How long a status call waits for the query, because JDBC repeats that call with no pause of its own. */
    private static final Duration STATUS_WAIT = Duration.ofMillis(200);

    private static final int FETCH_SIZE = 1_000;
    private static final short FETCH_LOG = 1;

    private final Sessions sessions;
    private final Statements statements;
    private final ServerInfo info;

    CliService(Sessions sessions, Statements statements, ServerInfo info) {
        this.sessions = sessions;
        this.statements = statements;
        this.info = info;
    }

    @Override
    public TOpenSessionResp OpenSession(TOpenSessionReq request) {
        TOpenSessionResp reply = new TOpenSessionResp();
        // Thrift has already refused any version newer than ours, so the client's is the one to use.
        reply.setServerProtocolVersion(request.getClient_protocol());
        reply.setConfiguration(
                Map.of("hive.server2.thrift.resultset.default.fetch.size", Integer.toString(FETCH_SIZE)));
        reply.setStatus(Statuses.ofRunning(() -> {
            if (request.getClient_protocol().getValue() < OLDEST.getValue()) {
                throw Refusal.Kind.NOT_SUPPORTED.because("This client is too old. Use one for Hive 0.13 or later.");
            }
            Session session = new Session(this);
            Optional.ofNullable(request.getConfiguration())
                    .map(settings -> settings.get("use:database"))
                    .ifPresent(session::use);
            reply.setSessionHandle(sessions.open(session));
        }));
        return reply;
    }

    @Override
    public TCloseSessionResp CloseSession(TCloseSessionReq request) {
        return new TCloseSessionResp(Statuses.ofRunning(() -> sessions.close(request.getSessionHandle())));
    }

    @Override
    public TSetClientInfoResp SetClientInfo(TSetClientInfoReq request) {
        return new TSetClientInfoResp(Statuses.ofRunning(() -> sessions.find(request.getSessionHandle())));
    }

    @Override
    public TGetInfoResp GetInfo(TGetInfoReq request) {
        TGetInfoResp reply = new TGetInfoResp();
        // Thrift requires a value, even in a reply that carries an error.
        reply.setInfoValue(TGetInfoValue.stringValue(""));
        reply.setStatus(Statuses.ofRunning(() -> {
            sessions.find(request.getSessionHandle());
            reply.setInfoValue(info.about(request.getInfoType()));
        }));
        return reply;
    }

    @Override
    public TExecuteStatementResp ExecuteStatement(TExecuteStatementReq request) {
        TExecuteStatementResp reply = new TExecuteStatementResp();
        reply.setStatus(Statuses.ofRunning(() -> {
            Session session = sessions.find(request.getSessionHandle());
            Operation operation = statements.execute(request.getStatement(), session, request.getQueryTimeout());
            TOperationHandle handle = keep(request.getSessionHandle(), TOperationType.EXECUTE_STATEMENT, operation);
            Optional<Refusal> failure = request.isRunAsync() ? Optional.empty() : operation.failure();
            if (failure.isPresent()) {
                sessions.discard(operation);
                throw failure.get();
            }
            reply.setOperationHandle(handle);
        }));
        return reply;
    }

    @Override
    public TGetOperationStatusResp GetOperationStatus(TGetOperationStatusReq request) {
        TGetOperationStatusResp reply = new TGetOperationStatusResp();
        reply.setStatus(Statuses.ofRunning(() -> {
            Operation operation = sessions.find(request.getOperationHandle());
            reply.setHasResultSet(operation.hasResultSet());
            if (!operation.endsWithin(STATUS_WAIT)) {
                reply.setOperationState(TOperationState.RUNNING_STATE);
                return;
            }
            reply.setOperationState(TOperationState.FINISHED_STATE);
            // A timeout is reported as an error. On the timed-out state, JDBC would drop our message and name its own
            // limit.
            operation.failure().ifPresent(refusal -> {
                boolean cancelled = refusal.kind() == Refusal.Kind.CANCELLED;
                reply.setOperationState(cancelled ? TOperationState.CANCELED_STATE : TOperationState.ERROR_STATE);
                reply.setErrorMessage(cancelled ? null : refusal.getMessage());
                reply.setSqlState(refusal.kind().sqlState());
            });
        }));
        return reply;
    }

    @Override
    public TCancelOperationResp CancelOperation(TCancelOperationReq request) {
        return new TCancelOperationResp(Statuses.ofRunning(
                () -> sessions.find(request.getOperationHandle()).cancel()));
    }

    @Override
    public TCloseOperationResp CloseOperation(TCloseOperationReq request) {
        return new TCloseOperationResp(
                Statuses.ofRunning(() -> sessions.discard(sessions.find(request.getOperationHandle()))));
    }

    @Override
    public TGetResultSetMetadataResp GetResultSetMetadata(TGetResultSetMetadataReq request) {
        TGetResultSetMetadataResp reply = new TGetResultSetMetadataResp();
        reply.setStatus(Statuses.ofRunning(() -> reply.setSchema(
                RowSets.schema(sessions.find(request.getOperationHandle()).columns()))));
        return reply;
    }

    @Override
    public TFetchResultsResp FetchResults(TFetchResultsReq request) {
        TFetchResultsResp reply = new TFetchResultsResp();
        reply.setStatus(Statuses.ofRunning(() -> {
            Operation operation = sessions.find(request.getOperationHandle());
            boolean rewind = request.getOrientation() == TFetchOrientation.FETCH_FIRST;
            if (!rewind && request.getOrientation() != TFetchOrientation.FETCH_NEXT) {
                throw Refusal.Kind.NOT_SUPPORTED.because(
                        request.getOrientation() + " is not supported. Use FETCH_NEXT or FETCH_FIRST.");
            }
            long count = request.getMaxRows() > 0 ? request.getMaxRows() : FETCH_SIZE;
            Operation.Batch batch = request.getFetchType() == FETCH_LOG
                    ? operation.fetchLog(rewind, count)
                    : operation.fetchRows(rewind, count);
            reply.setResults(RowSets.of(batch));
            reply.setHasMoreRows(batch.hasMore());
        }));
        return reply;
    }

    /** Its reply has no status, so it cannot fail. */
    @Override
    public TGetQueryIdResp GetQueryId(TGetQueryIdReq request) {
        return new TGetQueryIdResp("lockwatch_"
                + UUID.nameUUIDFromBytes(
                        request.getOperationHandle().getOperationId().getGuid()));
    }

    /** Closes the sessions of a connection that has ended. */
    @Override
    public void close() {
        sessions.closeOpenedBy(this);
    }

    @Override
    TStatus list(
            TSessionHandle session, TOperationType type, Supplier<Relation> answer, Consumer<TOperationHandle> reply) {
        return Statuses.ofRunning(() -> {
            sessions.find(session);
            reply.accept(keep(session, type, statements.list(answer.get())));
        });
    }

    private TOperationHandle keep(TSessionHandle session, TOperationType type, Operation operation) {
        return new TOperationHandle(sessions.add(session, operation), type, operation.hasResultSet());
    }
}
