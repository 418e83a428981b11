package io.lockwatch.cli;

import io.lockwatch.core.source.SourceException;

/** The exit statuses of every command. */
final class ExitStatus {
    static final int FINE = 0;
    static final int FINDING = 1;
    static final int MISUSE = 2;
    static final int UNREACHABLE = 3;

    private ExitStatus() {}

    static int of(SourceException.Kind kind) {
        return kind == SourceException.Kind.UNREACHABLE ? UNREACHABLE : MISUSE;
    }
}
