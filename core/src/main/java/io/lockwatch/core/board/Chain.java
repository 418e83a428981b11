package io.lockwatch.core.board;

import io.lockwatch.events.Lock;
import java.util.List;

/** A lock, and the first few of those that wait for it. {@code lock.waiters} says how many there are in all. */
public record Chain(Lock lock, List<Chain> waiting) {}
