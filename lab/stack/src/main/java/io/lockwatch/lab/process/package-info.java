/** Finds programs, starts them and makes sure that they end. */
@NullMarked
package io.lockwatch.lab.process;

import org.jspecify.annotations.NullMarked;
