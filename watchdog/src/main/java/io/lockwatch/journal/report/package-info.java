/** Sums up a stretch of the journal: what was blocked, and what {@code enforce} would have done. */
@NullMarked
package io.lockwatch.journal.report;

import org.jspecify.annotations.NullMarked;
