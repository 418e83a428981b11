package io.lockwatch.sql;

import io.lockwatch.sql.rows.Refusal;
import io.lockwatch.sql.rows.Relation;
import io.lockwatch.sql.tables.Catalog;
import io.lockwatch.sql.tables.NamePattern;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TCancelDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TDownloadDataReq;
import org.apache.hive.service.rpc.thrift.TDownloadDataResp;
import org.apache.hive.service.rpc.thrift.TGetCatalogsReq;
import org.apache.hive.service.rpc.thrift.TGetCatalogsResp;
import org.apache.hive.service.rpc.thrift.TGetColumnsReq;
import org.apache.hive.service.rpc.thrift.TGetColumnsResp;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceReq;
import org.apache.hive.service.rpc.thrift.TGetCrossReferenceResp;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TGetDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TGetFunctionsReq;
import org.apache.hive.service.rpc.thrift.TGetFunctionsResp;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysReq;
import org.apache.hive.service.rpc.thrift.TGetPrimaryKeysResp;
import org.apache.hive.service.rpc.thrift.TGetSchemasReq;
import org.apache.hive.service.rpc.thrift.TGetSchemasResp;
import org.apache.hive.service.rpc.thrift.TGetTableTypesReq;
import org.apache.hive.service.rpc.thrift.TGetTableTypesResp;
import org.apache.hive.service.rpc.thrift.TGetTablesReq;
import org.apache.hive.service.rpc.thrift.TGetTablesResp;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoReq;
import org.apache.hive.service.rpc.thrift.TGetTypeInfoResp;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOperationHandle;
import org.apache.hive.service.rpc.thrift.TOperationType;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenReq;
import org.apache.hive.service.rpc.thrift.TRenewDelegationTokenResp;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TUploadDataReq;
import org.apache.hive.service.rpc.thrift.TUploadDataResp;

/**
 * The thrift calls that describe the tables, and those that lockwatch does not support. Their names are the protocol's.
 */
abstract class MetadataCalls implements TCLIService.Iface {
    /** Opens an operation whose result is that answer, and passes its handle to the reply. */
    abstract TStatus list(
            TSessionHandle session, TOperationType type, Supplier<Relation> answer, Consumer<TOperationHandle> reply);

    @Override
    public TGetTypeInfoResp GetTypeInfo(TGetTypeInfoReq request) {
        TGetTypeInfoResp reply = new TGetTypeInfoResp();
        reply.setStatus(list(
                request.getSessionHandle(),
                TOperationType.GET_TYPE_INFO,
                () -> Catalog.TYPES,
                reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetCatalogsResp GetCatalogs(TGetCatalogsReq request) {
        TGetCatalogsResp reply = new TGetCatalogsResp();
        reply.setStatus(list(
                request.getSessionHandle(),
                TOperationType.GET_CATALOGS,
                () -> Catalog.CATALOGS,
                reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetSchemasResp GetSchemas(TGetSchemasReq request) {
        TGetSchemasResp reply = new TGetSchemasResp();
        Supplier<Relation> answer = () -> Catalog.schemas(new NamePattern(request.getSchemaName()));
        reply.setStatus(
                list(request.getSessionHandle(), TOperationType.GET_SCHEMAS, answer, reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetTablesResp GetTables(TGetTablesReq request) {
        TGetTablesResp reply = new TGetTablesResp();
        Supplier<Relation> answer = () -> Catalog.tables(
                new NamePattern(request.getSchemaName()),
                new NamePattern(request.getTableName()),
                request.getTableTypes());
        reply.setStatus(list(request.getSessionHandle(), TOperationType.GET_TABLES, answer, reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetTableTypesResp GetTableTypes(TGetTableTypesReq request) {
        TGetTableTypesResp reply = new TGetTableTypesResp();
        reply.setStatus(list(
                request.getSessionHandle(),
                TOperationType.GET_TABLE_TYPES,
                () -> Catalog.TABLE_TYPES,
                reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetColumnsResp GetColumns(TGetColumnsReq request) {
        TGetColumnsResp reply = new TGetColumnsResp();
        Supplier<Relation> answer = () -> Catalog.columns(
                new NamePattern(request.getSchemaName()),
                new NamePattern(request.getTableName()),
                new NamePattern(request.getColumnName()));
        reply.setStatus(
                list(request.getSessionHandle(), TOperationType.GET_COLUMNS, answer, reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetFunctionsResp GetFunctions(TGetFunctionsReq request) {
        TGetFunctionsResp reply = new TGetFunctionsResp();
        Supplier<Relation> answer = () -> Catalog.functions(new NamePattern(request.getFunctionName()));
        reply.setStatus(
                list(request.getSessionHandle(), TOperationType.GET_FUNCTIONS, answer, reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetPrimaryKeysResp GetPrimaryKeys(TGetPrimaryKeysReq request) {
        TGetPrimaryKeysResp reply = new TGetPrimaryKeysResp();
        reply.setStatus(list(
                request.getSessionHandle(),
                TOperationType.UNKNOWN,
                () -> Catalog.PRIMARY_KEYS,
                reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetCrossReferenceResp GetCrossReference(TGetCrossReferenceReq request) {
        TGetCrossReferenceResp reply = new TGetCrossReferenceResp();
        reply.setStatus(list(
                request.getSessionHandle(),
                TOperationType.UNKNOWN,
                () -> Catalog.FOREIGN_KEYS,
                reply::setOperationHandle));
        return reply;
    }

    @Override
    public TGetDelegationTokenResp GetDelegationToken(TGetDelegationTokenReq request) {
        return new TGetDelegationTokenResp(noTokens());
    }

    @Override
    public TCancelDelegationTokenResp CancelDelegationToken(TCancelDelegationTokenReq request) {
        return new TCancelDelegationTokenResp(noTokens());
    }

    @Override
    public TRenewDelegationTokenResp RenewDelegationToken(TRenewDelegationTokenReq request) {
        return new TRenewDelegationTokenResp(noTokens());
    }

    @Override
    public TUploadDataResp UploadData(TUploadDataReq request) {
        return new TUploadDataResp(Statuses.of(Refusal.readOnly()), noOperation());
    }

    @Override
    public TDownloadDataResp DownloadData(TDownloadDataReq request) {
        Refusal refusal = Refusal.Kind.NOT_SUPPORTED.because("DownloadData is not supported. Use SELECT.");
        return new TDownloadDataResp(Statuses.of(refusal), noOperation());
    }

    private static TStatus noTokens() {
        return Statuses.of(Refusal.Kind.NOT_SUPPORTED.because(
                "Delegation tokens are not supported. Log in with lockwatch's HTTP token as the password."));
    }

    /** A dummy, for the replies in which thrift requires a handle even beside an error. */
    private static TOperationHandle noOperation() {
        ByteBuffer zeros = ByteBuffer.allocate(16);
        return new TOperationHandle(new THandleIdentifier(zeros, zeros), TOperationType.UNKNOWN, false);
    }
}
