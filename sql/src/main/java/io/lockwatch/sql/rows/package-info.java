/** Columns, rows and results, and the limits on what clients may use up. */
@NullMarked
package io.lockwatch.sql.rows;

import org.jspecify.annotations.NullMarked;
