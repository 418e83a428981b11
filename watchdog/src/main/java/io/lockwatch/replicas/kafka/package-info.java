/** Carries change batches from the capture to the watchers, through Kafka or in process. */
@NullMarked
package io.lockwatch.replicas.kafka;

import org.jspecify.annotations.NullMarked;
