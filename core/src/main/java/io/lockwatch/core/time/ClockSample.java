package io.lockwatch.core.time;

/** The database's clock, read at some moment between two ticks. */
public record ClockSample(long databaseMillis, long askedAt, long answeredAt) {}
