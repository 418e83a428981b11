package io.lockwatch.sql;

import io.lockwatch.sql.rows.Refusal;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;

/** The status that each reply begins with. */
final class Statuses {
    private Statuses() {}

    /** Runs the work of a call. An exception becomes an error status, and the connection stays open. */
    static TStatus ofRunning(Runnable work) {
        try {
            work.run();
            return new TStatus(TStatusCode.SUCCESS_STATUS);
        } catch (RuntimeException e) {
            return of(Operation.refusalFor(e));
        }
    }

    static TStatus of(Refusal refusal) {
        TStatus status = new TStatus(TStatusCode.ERROR_STATUS);
        status.setErrorMessage(refusal.getMessage());
        status.setSqlState(refusal.kind().sqlState());
        return status;
    }
}
