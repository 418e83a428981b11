/** The wiring: builds the service from its settings, and hosts it in Quarkus. */
@NullMarked
package io.lockwatch.app;

import org.jspecify.annotations.NullMarked;
