package io.lockwatch.core.release;

import io.lockwatch.events.Withheld;
import java.util.Set;

/**
 * What stands in the way of releases on a metastore, whatever the lock.
 *
 * @param podsBlind this stops only the releases that rest on what the pods show
 */
public record Conditions(Set<Withheld> obstacles, boolean podsBlind, Role role) {}
