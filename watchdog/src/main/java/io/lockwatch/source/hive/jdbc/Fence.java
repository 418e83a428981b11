package io.lockwatch.source.hive.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.commits.FenceState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Installs, changes and removes the fence. Every step can be repeated, and a half-done one harms no commit. */
public interface Fence extends AutoCloseable {
    /** Of its DDL, on every database. */
    int VERSION = 1;

    FenceState state() throws SourceException;

    void install(boolean asDefiner) throws SourceException;

    /** Records that the triggers, as they are now, have refused a stale swap; or that they have not. */
    void recordProof(boolean passed) throws SourceException;

    void setExempt(String table, boolean exempt) throws SourceException;

    /** Drops the triggers and what they run, and keeps the tables. */
    void dropCode() throws SourceException;

    void remove() throws SourceException;

    @Override
    void close();

    static SourceException busy() {
        return new SourceException(
                SourceException.Kind.UNREACHABLE,
                "An open transaction is using TABLE_PARAMS, and waiting for it would hold up the metastore."
                        + " Run the command again; if that keeps failing, look for a backup or a long query.");
    }

    /** One of the scripts that come with lockwatch. */
    static String script(String name) {
        try (InputStream in = requireNonNull(Fence.class.getResourceAsStream("/fence/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
