package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog jar has written into a lock about the process that took it. It is the holder's own claim.
 *
 * @param iceberg the version of its Iceberg library; null if the jar could not tell
 * @param startedAt when its JVM started, on its own machine's clock
 * @param podUid the first digits of its pod's UID, if it runs in a pod
 * @param application its YARN application's id, if it runs in a YARN container
 * @param job its job's name
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Signature(
        @Nullable String iceberg,
        long pid,
        Instant startedAt,
        @Nullable String podUid,
        @Nullable String application,
        @Nullable String job) {}
