/** What the core needs from a place where locks are kept. The adapters are in the watchdog module. */
@NullMarked
package io.lockwatch.core.source;

import org.jspecify.annotations.NullMarked;
