/** Keeps a board current, reports its zombies and releases those that may go. */
@NullMarked
package io.lockwatch.core.watch;

import org.jspecify.annotations.NullMarked;
