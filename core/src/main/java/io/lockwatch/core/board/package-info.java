/** One source's locks with their verdicts: the {@code Board} that the watcher changes, and the {@code ReadModel} that everybody else sees. */
@NullMarked
package io.lockwatch.core.board;

import org.jspecify.annotations.NullMarked;
