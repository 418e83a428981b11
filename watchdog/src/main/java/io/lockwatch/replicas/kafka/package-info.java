/**
 * What replicas share through Kafka. The changes topic carries batches of database changes from the leader's capture to
 * every replica's watcher; without Kafka they are passed in process. The events topic carries each replica's journal to
 * the other replicas and to users' consumers.
 */
@NullMarked
package io.lockwatch.replicas.kafka;

import org.jspecify.annotations.NullMarked;
