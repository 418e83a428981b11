/** Whether a release may happen, and the steps that make it safe. */
@NullMarked
package io.lockwatch.core.release;

import org.jspecify.annotations.NullMarked;
