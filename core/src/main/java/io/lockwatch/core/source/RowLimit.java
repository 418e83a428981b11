package io.lockwatch.core.source;

/** The most lock rows, and the most open transactions, that one source may have. More would not fit the default heap. */
public final class RowLimit {
    public static final int ROWS = 250_000;

    private RowLimit() {}

    public static void check(int rows) throws SourceException {
        if (rows > ROWS) {
            throw new SourceException(
                    SourceException.Kind.MISCONFIGURED,
                    "The metastore has more than " + ROWS
                            + " lock rows or open transactions, which is lockwatch's limit. Run its housekeeper once to thin them out.");
        }
    }
}
