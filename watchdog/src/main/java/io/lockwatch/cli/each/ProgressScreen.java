package io.lockwatch.cli.each;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** Passes on what the commands print, and keeps a line of progress below that on a terminal. */
public final class ProgressScreen {
    private static final String ERASE_LINE = "\r\u001b[K";

    private final PrintStream out;
    private final PrintStream err;
    private final boolean isTerminal;
    private String progress = "";
    private boolean drawn;
    private boolean atLineStart = true;

    /** The progress goes to {@code err}. */
    public ProgressScreen(PrintStream out, PrintStream err, boolean isTerminal) {
        this.out = out;
        this.err = err;
        this.isTerminal = isTerminal;
    }

    public synchronized void show(String line) {
        if (!line.equals(progress)) {
            erase();
            progress = line;
            draw();
        }
    }

    /** Leaves the cursor at the start of an empty line. */
    public synchronized void clear() {
        show("");
        if (!atLineStart) {
            out.println();
            atLineStart = true;
        }
    }

    /** Copies until the stream ends. Bytes stay bytes, whatever their encoding. */
    void relay(InputStream from, boolean isError) {
        byte[] chunk = new byte[8_192];
        try (from) {
            for (int length = from.read(chunk); length > 0; length = from.read(chunk)) {
                write(isError ? err : out, chunk, length);
            }
        } catch (IOException closed) {
            // The command has ended, and the JVM has taken its pipe away.
        }
    }

    private synchronized void write(PrintStream to, byte[] chunk, int length) {
        erase();
        to.write(chunk, 0, length);
        to.flush();
        if (isTerminal || to.equals(out)) {
            atLineStart = chunk[length - 1] == '\n';
        }
        draw();
    }

    private void erase() {
        if (drawn) {
            err.print(ERASE_LINE);
            err.flush();
            drawn = false;
        }
    }

    private void draw() {
        if (isTerminal && atLineStart && !progress.isEmpty()) {
            err.print(progress);
            err.flush();
            drawn = true;
        }
    }
}
