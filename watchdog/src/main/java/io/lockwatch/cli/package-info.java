/** The commands. */
@NullMarked
package io.lockwatch.cli;

import org.jspecify.annotations.NullMarked;
