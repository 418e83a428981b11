/** The rows of HIVE_LOCKS and TXNS, and who blocks whom. */
@NullMarked
package io.lockwatch.core.locks;

import org.jspecify.annotations.NullMarked;
