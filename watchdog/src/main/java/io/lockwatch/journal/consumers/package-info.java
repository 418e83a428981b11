/**
 * The tasks that read the journal and pass its events on, at least once. Each runs on a thread of its own, so a slow
 * receiver cannot delay a release.
 */
@NullMarked
package io.lockwatch.journal.consumers;

import org.jspecify.annotations.NullMarked;
