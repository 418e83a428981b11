/**
 * The journal: all that lockwatch finds and does, appended to files as one CloudEvent a line.
 * {@link io.lockwatch.journal.FileJournal} writes it, {@link io.lockwatch.journal.JournalReader} reads it, and
 * {@link io.lockwatch.journal.History} adds the events of the other replicas.
 */
@NullMarked
package io.lockwatch.journal;

import org.jspecify.annotations.NullMarked;
