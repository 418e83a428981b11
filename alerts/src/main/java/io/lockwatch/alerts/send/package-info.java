/** The receivers, and delivery at least once. */
@NullMarked
package io.lockwatch.alerts.send;

import org.jspecify.annotations.NullMarked;
