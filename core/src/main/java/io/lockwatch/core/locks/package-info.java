/** Locks and transactions as they were read, and who blocks whom. */
@NullMarked
package io.lockwatch.core.locks;

import org.jspecify.annotations.NullMarked;
