package io.lockwatch.events;

import org.jspecify.annotations.Nullable;

/** Who asked for a lock. Host, user and agent are the client's own claims: treat them as untrusted text. */
public record Holder(
        String host,
        String user,
        @Nullable String agent,
        Liveness liveness,
        @Nullable PodName pod) {}
