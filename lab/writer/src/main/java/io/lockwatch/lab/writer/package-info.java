/** A real Iceberg writer, steered through its standard input. */
@NullMarked
package io.lockwatch.lab.writer;

import org.jspecify.annotations.NullMarked;
