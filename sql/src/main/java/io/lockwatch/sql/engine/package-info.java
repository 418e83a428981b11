/**
 * Runs SELECT in H2, in a separate process that gets a copy of the rows. A bad query can then end only that process.
 */
@NullMarked
package io.lockwatch.sql.engine;

import org.jspecify.annotations.NullMarked;
