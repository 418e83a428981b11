package io.lockwatch.core.release;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Target;
import java.util.Optional;

/** An adapter's own side of a source. It connects when it is first used. */
public interface Connected extends Metastore, AutoCloseable {
    Optional<String> ownerOf(Target target);

    /** Fails if it may not read, or, when asked, may not release. It changes nothing. */
    void checkAccess(boolean release) throws SourceException;

    @Override
    void close();
}
