/**
 * What the replicas of lockwatch share through Redis: a lease for each source, which picks its leader; the pause; and
 * what a new leader has to know. The package {@code kafka} holds what they share through Kafka.
 */
@NullMarked
package io.lockwatch.replicas;

import org.jspecify.annotations.NullMarked;
