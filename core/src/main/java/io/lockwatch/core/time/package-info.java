/** Time, as the database tells it. Nothing in the core reads a system clock. */
@NullMarked
package io.lockwatch.core.time;

import org.jspecify.annotations.NullMarked;
