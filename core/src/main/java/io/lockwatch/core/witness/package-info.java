/** What the core asks about a lock's holder: does it still run? The witnesses themselves are in the watchdog module. */
@NullMarked
package io.lockwatch.core.witness;

import org.jspecify.annotations.NullMarked;
