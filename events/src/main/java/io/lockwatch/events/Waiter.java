package io.lockwatch.events;

/** A request that is stuck behind a zombie. */
public record Waiter(String id, String host, String user) {}
