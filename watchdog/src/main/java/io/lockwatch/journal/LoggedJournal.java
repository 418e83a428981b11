package io.lockwatch.journal;

import io.lockwatch.core.release.Journal;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Lock;
import io.lockwatch.events.text.Printable;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wraps the journal to copy each event to the log, and to remember whether the last write failed. */
public final class LoggedJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(LoggedJournal.class);
    private static final Set<EventType> LOGGED_AS_WARNING = EnumSet.of(
            EventType.ZOMBIE_DETECTED,
            EventType.RELEASE_WITHHELD,
            EventType.RELEASE_FAILED,
            EventType.SOURCE_BLIND,
            EventType.COMMIT_LOST,
            EventType.AUDIT_GAP);

    private static final long QUIET_BEFORE_PROBE = TimeUnit.SECONDS.toNanos(30);

    private final FileJournal journal;

    /** The events whose failed write has been logged. Their writers retry every second, and must not flood the log. */
    private final Set<String> unwritten = ConcurrentHashMap.newKeySet();

    private volatile Consumer<Event> listener = event -> {};
    private volatile long failedAt;
    private volatile String lastWritten = "";
    private volatile Optional<String> problem = Optional.empty();

    public LoggedJournal(FileJournal journal) {
        this.journal = journal;
    }

    public void onWritten(Consumer<Event> newListener) {
        listener = newListener;
    }

    /** The id of this process's latest event, or an empty one. */
    public String lastWritten() {
        return lastWritten;
    }

    /** Why the last write failed, if it did. */
    public Optional<String> problem() {
        return problem;
    }

    /**
     * Tests whether a journal that failed can be written again, and returns true if so. Otherwise a failure that no
     * writer retries would be reported until the next event, which may be days away.
     */
    public boolean recover() throws IOException {
        if (problem.isEmpty() || System.nanoTime() - failedAt < QUIET_BEFORE_PROBE) {
            return false;
        }
        journal.probe();
        problem = Optional.empty();
        return true;
    }

    @Override
    public Event append(EventType type, EventData data) throws IOException {
        try {
            Event event = journal.append(type, data);
            lastWritten = event.id();
            unwritten.clear();
            problem = Optional.empty();
            listener.accept(event);
            if (LOGGED_AS_WARNING.contains(type)) {
                LOG.warn("{}", line(event));
            } else {
                LOG.info("{}", line(event));
            }
            return event;
        } catch (IOException e) {
            failedAt = System.nanoTime();
            problem = Optional.of(String.valueOf(e.getMessage()));
            String what = type
                    + data.source()
                    + data.judged()
                            .map(judged -> judged.id() + judged.verdict())
                            .orElse("");
            if (unwritten.add(what)) {
                LOG.error(
                        "The journal cannot be written, so nothing is released. Check state-dir ({}). Not written: {}",
                        e.getMessage(),
                        line(Event.of("", Instant.EPOCH, type, data)));
            }
            throw e;
        }
    }

    private static String line(Event event) {
        EventData data = event.data();
        StringBuilder line =
                new StringBuilder(data.source() + ": " + event.type().replace("io.lockwatch.", ""));
        data.judged()
                .ifPresent(judged -> line.append(judged instanceof Lock ? " lock " : " transaction ")
                        .append(judged.id())
                        .append(event.subject() == null ? "" : " on " + event.subject())
                        .append(" from " + judged.holder().host() + " ("
                                + judged.verdict().wireName() + ")"));
        if (data.overwritten() != null) {
            line.append(" on " + data.table() + ": " + data.lost() + ", " + data.overwritten() + " overwritten by "
                    + data.by());
        }
        line.append(data.caller() == null ? "" : ", asked by " + data.caller())
                .append(". ")
                .append(Optional.ofNullable(data.reason())
                        .or(() -> data.judged().map(Judged::why))
                        .orElse(""));
        return Printable.of(line.toString());
    }
}
