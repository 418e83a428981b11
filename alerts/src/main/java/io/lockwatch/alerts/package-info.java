/**
 * Turns the journal's events into pages. {@link io.lockwatch.alerts.Incidents} decides when an incident opens, changes
 * and resolves, {@link io.lockwatch.alerts.Route} who is told, and {@link io.lockwatch.alerts.PageText} in which words.
 * The package {@code send} delivers the pages.
 */
@NullMarked
package io.lockwatch.alerts;

import org.jspecify.annotations.NullMarked;
