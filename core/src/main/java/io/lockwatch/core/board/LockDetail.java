package io.lockwatch.core.board;

import io.lockwatch.events.Lock;
import java.time.Instant;
import java.util.List;

/** A lock, and the last heartbeats that this process has seen of it since it was acquired. */
public record LockDetail(Lock lock, List<Instant> heartbeats) {}
