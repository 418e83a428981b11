package io.lockwatch.core.witness;

import io.lockwatch.events.Signature;
import java.util.Optional;

/**
 * A holder's last sign of life, on the database's clock.
 *
 * @param host as the holder gave it
 * @param latestAt later than {@code at} only where the metastore cuts a heartbeat to the second
 * @param fromIceberg its sender is Iceberg's Java library, so a JVM, which takes no lock in its first 1.5 s
 * @param signature which process sent it, if it says so
 */
public record Heartbeat(String host, long at, long latestAt, boolean fromIceberg, Optional<Signature> signature) {}
