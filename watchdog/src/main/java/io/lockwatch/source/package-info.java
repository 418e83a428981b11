/** The systems whose locks are watched, one package each. */
@NullMarked
package io.lockwatch.source;

import org.jspecify.annotations.NullMarked;
