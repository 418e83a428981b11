/** The parts of {@code lockwatch each}, which runs one command for many tables. */
@NullMarked
package io.lockwatch.cli.each;

import org.jspecify.annotations.NullMarked;
