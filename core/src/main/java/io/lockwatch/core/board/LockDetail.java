package io.lockwatch.core.board;

import io.lockwatch.events.Lock;
import java.time.Instant;
import java.util.List;

/**
 * A lock with all that a person needs to decide about it.
 *
 * @param heartbeats the last that this process has seen of it since it was acquired
 * @param waiting the first few locks that wait for it
 */
public record LockDetail(Lock lock, List<Instant> heartbeats, List<Lock> waiting, ManualGate release) {}
