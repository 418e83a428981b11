/** The platforms that can tell whether a lock's holder still runs. Each has a package of its own below this one. */
@NullMarked
package io.lockwatch.witness;

import org.jspecify.annotations.NullMarked;
