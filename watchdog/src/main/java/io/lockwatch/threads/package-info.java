/** The service's background threads. */
@NullMarked
package io.lockwatch.threads;

import org.jspecify.annotations.NullMarked;
