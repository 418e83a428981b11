package io.lockwatch.core.board;

import io.lockwatch.events.Lock;
import io.lockwatch.events.Transaction;
import java.util.List;

/** An open transaction, with the first few of its locks. */
public record TransactionDetail(Transaction transaction, List<Lock> locks, ManualGate release) {}
