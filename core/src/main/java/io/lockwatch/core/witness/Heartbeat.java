package io.lockwatch.core.witness;

/**
 * A holder's last sign of life, on the database's clock.
 *
 * @param host as the holder gave it
 * @param latestAt later than {@code at} only where the metastore cuts a heartbeat to the second
 * @param fromIceberg its sender is Iceberg's Java library, so a JVM, which takes no lock in its first 1.5 s
 */
public record Heartbeat(String host, long at, long latestAt, boolean fromIceberg) {}
