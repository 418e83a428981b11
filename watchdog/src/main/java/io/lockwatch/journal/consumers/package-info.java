/** Follows the journal and passes it on, at least once. Nothing here can hold up a watcher. */
@NullMarked
package io.lockwatch.journal.consumers;

import org.jspecify.annotations.NullMarked;
