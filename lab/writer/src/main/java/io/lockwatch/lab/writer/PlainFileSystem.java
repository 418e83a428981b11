package io.lockwatch.lab.writer;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop starts a chmod process for each file, which slows every commit. */
public final class PlainFileSystem extends RawLocalFileSystem {
    @Override
    public void setPermission(Path file, FsPermission permission) {
        // The umask decides.
    }
}
