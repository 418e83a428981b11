package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who asked for a lock. Host, user and agent are the client's own claims: treat them as untrusted text.
 *
 * @param job the Flink, Spark or Airflow job that the pod's labels name
 * @param exitedAt when a dead holder's container finished, to the second
 */
public record Holder(
        String host,
        String user,
        @Nullable String agent,
        Liveness liveness,
        @Nullable PodName pod,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String job,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant exitedAt) {}
