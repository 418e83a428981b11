/** The events on disk: one CloudEvent a line. */
@NullMarked
package io.lockwatch.journal;

import org.jspecify.annotations.NullMarked;
