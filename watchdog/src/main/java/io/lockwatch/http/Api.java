package io.lockwatch.http;

import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.LockFilter;
import io.lockwatch.core.release.Mode;
import io.lockwatch.events.Event;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.WireNamed;
import io.lockwatch.journal.FileJournal;
import io.lockwatch.service.Source;
import io.lockwatch.service.SourceStatus;
import io.lockwatch.service.Version;
import io.lockwatch.service.Watchdog;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1}. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class Api {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final int MAX_LIMIT = 10_000;

    public record Status(Mode mode, boolean paused, String version, List<SourceStatus> sources) {}

    public record Locks(List<Lock> locks, @Nullable String next) {}

    public record Transactions(
            List<Transaction> transactions, @Nullable String next) {}

    public record Events(List<Event> events, @Nullable String next) {}

    private final Watchdog watchdog;
    private final String version = Version.number();

    Api(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @GET
    @Path("status")
    public Status status() {
        return new Status(
                watchdog.settings().mode(),
                false,
                version,
                watchdog.sources().stream().map(Source::status).toList());
    }

    @GET
    @Path("locks")
    public Locks locks(
            @RestQuery @Nullable String source,
            @RestQuery @Nullable String table,
            @RestQuery @Nullable String verdict,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        LockFilter filter = new LockFilter(
                given(table).orElse(null), given(verdict).map(Api::verdict).orElse(null));
        Cursor.Page<Lock> page =
                cursor(cursor).page(sources(source), limit(limit), (board, slice) -> board.locks(slice, filter));
        return new Locks(page.entries(), page.next());
    }

    @GET
    @Path("transactions")
    public Transactions transactions(
            @RestQuery @Nullable String source, @RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        Cursor.Page<Transaction> page = cursor(cursor).page(sources(source), limit(limit), Board::transactions);
        return new Transactions(page.entries(), page.next());
    }

    @GET
    @Path("events")
    public Events events(@RestQuery @Nullable String after, @RestQuery @Nullable String limit) throws IOException {
        if (given(after).filter(id -> !FileJournal.isEventId(id)).isPresent()) {
            throw Problem.badRequest("after must be the id of an event.");
        }
        int size = limit(limit);
        List<Event> events = watchdog.journal().after(given(after).orElse(""), size + 1);
        return events.size() > size
                ? new Events(events.subList(0, size), events.get(size - 1).id())
                : new Events(events, null);
    }

    private List<Source> sources(@Nullable String name) {
        List<Source> chosen = watchdog.sources().stream()
                .filter(source -> given(name).map(source.name()::equals).orElse(true))
                .toList();
        if (chosen.isEmpty()) {
            throw Problem.badRequest("source must be one of "
                    + watchdog.sources().stream().map(Source::name).toList() + ".");
        }
        return chosen;
    }

    private static Verdict verdict(String name) {
        return WireNamed.find(Verdict.values(), name)
                .orElseThrow(
                        () -> Problem.badRequest("verdict must be one of " + WireNamed.list(Verdict.values()) + "."));
    }

    private static int limit(@Nullable String text) {
        int limit = given(text)
                .map(number -> number.matches("\\d{1,9}") ? Integer.parseInt(number) : 0)
                .orElse(DEFAULT_LIMIT);
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Problem.badRequest("limit must be a whole number from 1 to " + MAX_LIMIT + ".");
        }
        return limit;
    }

    private static Cursor cursor(@Nullable String text) {
        return given(text).map(Cursor::decode).orElse(Cursor.START);
    }

    private static Optional<String> given(@Nullable String parameter) {
        return Optional.ofNullable(parameter).filter(text -> !text.isEmpty());
    }
}
