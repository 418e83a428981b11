package io.lockwatch.core.watch;

import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.release.Journal;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import java.io.IOException;

/** The journal as a watcher writes it. The events of one step share a sync, and a failure withholds every release. */
final class StepJournal implements Journal {
    private final Journal journal;
    private final SourceHealth health;
    private boolean hasUnsynced;
    private boolean syncHasFailed;

    StepJournal(Journal journal, SourceHealth health) {
        this.journal = journal;
        this.health = health;
    }

    @Override
    public Event appendUnsynced(EventType type, EventData data) throws IOException {
        try {
            Event event = journal.appendUnsynced(type, data);
            hasUnsynced = true;
            health.journalWritten();
            return event;
        } catch (IOException e) {
            throw noted(e);
        }
    }

    @Override
    public void sync() throws IOException {
        if (hasUnsynced) {
            try {
                journal.sync();
            } catch (IOException e) {
                syncHasFailed = true;
                throw noted(e);
            }
            if (syncHasFailed) {
                health.journalWritten();
            }
            hasUnsynced = false;
            syncHasFailed = false;
        }
    }

    private IOException noted(IOException failure) {
        health.journalFailed("The journal cannot be written, so nothing is released: " + failure.getMessage());
        return failure;
    }
}
