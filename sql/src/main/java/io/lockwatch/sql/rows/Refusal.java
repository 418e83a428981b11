package io.lockwatch.sql.rows;

/** Why a call gets an error instead of an answer. The message is for the client, and names the cause and the fix. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Each has the SQLSTATE that clients know it by. */
    public enum Kind {
        INVALID("42000"),
        NO_SUCH_TABLE("42S02"),
        READ_ONLY("25006"),
        FORBIDDEN("42501"),
        NOT_SUPPORTED("0A000"),
        OVER_LIMIT("54000"),
        TIMED_OUT("HYT00"),
        CANCELLED("HY008"),
        GONE("08003"),
        FAILED("HY000");

        private final String sqlState;

        Kind(String sqlState) {
            this.sqlState = sqlState;
        }

        public String sqlState() {
            return sqlState;
        }

        public Refusal because(String message) {
            return new Refusal(this, message);
        }
    }

    private final Kind kind;
    private final String reason;

    private Refusal(Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    public static Refusal readOnly() {
        return Kind.READ_ONLY.because(
                "This endpoint is read-only. To release a lock, use lockwatch release or the HTTP API.");
    }

    /** PyHive recognises a missing table by the words before the name, so keep them. */
    public static Refusal noSuchTable(String name) {
        return Kind.NO_SUCH_TABLE.because(
                "SemanticException: Table not found " + name + ". The tables are locks, transactions and events.");
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
