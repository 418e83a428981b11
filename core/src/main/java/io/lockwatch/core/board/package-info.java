/** The current state of one metastore, with its verdicts: what the API shows and the watcher acts on. */
@NullMarked
package io.lockwatch.core.board;

import org.jspecify.annotations.NullMarked;
