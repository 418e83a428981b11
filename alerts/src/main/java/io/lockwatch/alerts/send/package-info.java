/**
 * Delivers pages at least once. Each kind of {@link io.lockwatch.alerts.send.Receiver} builds the HTTP request for its
 * service, and an {@link io.lockwatch.alerts.send.Outbox} sends and retries them in order.
 */
@NullMarked
package io.lockwatch.alerts.send;

import org.jspecify.annotations.NullMarked;
