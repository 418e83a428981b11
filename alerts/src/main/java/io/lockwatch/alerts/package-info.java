/** From events to pages: what is an incident, who hears of it, and in which words. */
@NullMarked
package io.lockwatch.alerts;

import org.jspecify.annotations.NullMarked;
