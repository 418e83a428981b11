package io.lockwatch.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.app.Watchdog;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Event;
import io.lockwatch.events.Lock;
import io.lockwatch.journal.consumers.LostCommits;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jboss.resteasy.reactive.RestPath;

/** The routes that change something. Their bodies are read as JSON whatever type they claim, as curl's default is a form. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public final class Commands {
    private static final long RELEASE_SECONDS = 30;

    public record Released(boolean released, Lock lock) {}

    public record Paused(boolean paused) {}

    public record Acknowledged(List<String> acknowledged) {}

    private final Watchdog watchdog;
    private final ObjectMapper json;

    Commands(Watchdog watchdog, ObjectMapper json) {
        this.watchdog = watchdog;
        this.json = json;
    }

    @POST
    @Path("sources/{source}/locks/{id}/release")
    public Released release(@RestPath String source, @RestPath String id, HttpServerRequest http, InputStream body) {
        JsonNode fields = fields(body, Set.of("reason", "force", "holder"));
        if (fields.hasNonNull("force") && !fields.get("force").isBoolean()) {
            throw Problem.badRequest("force must be true or false.");
        }
        if (fields.hasNonNull("holder") && !fields.get("holder").isTextual()) {
            throw Problem.badRequest("holder must be a text: the lock's holder.agent.");
        }
        ReleaseRequest request = new ReleaseRequest(
                Subject.idOf(id),
                reason(fields),
                fields.path("force").asBoolean(),
                caller(http),
                Optional.ofNullable(fields.path("holder").textValue()));
        ReleaseResult result = Parameters.source(watchdog, source, Response.Status.NOT_FOUND)
                .release(request)
                .completeOnTimeout(
                        new ReleaseResult.Unavailable(
                                "The source is too busy to answer. Look at the lock before you try again.",
                                SourceException.Kind.UNREACHABLE),
                        RELEASE_SECONDS,
                        TimeUnit.SECONDS)
                .join();
        if (result instanceof ReleaseResult.Released released) {
            return new Released(true, released.lock());
        }
        if (result instanceof ReleaseResult.Refused refused) {
            throw Problem.of(Response.Status.CONFLICT, refused.reason());
        }
        throw result instanceof ReleaseResult.Unavailable unavailable
                ? Problem.of(Response.Status.SERVICE_UNAVAILABLE, unavailable.reason())
                : Parameters.noSuchLock();
    }

    @POST
    @Path("acknowledgements")
    public Acknowledged acknowledge(HttpServerRequest http, InputStream body) {
        JsonNode fields = fields(body, Set.of("reason", "incident", "source", "table"));
        String reason = reason(fields);
        Predicate<Event> which = LostCommits.chosenBy(
                        fields.path("incident").textValue(),
                        fields.path("source").textValue(),
                        fields.path("table").textValue())
                .filter(chosen -> fields.valueStream().allMatch(field -> field.isTextual() || field.isNull()))
                .orElseThrow(() -> Problem.badRequest("Give either incident, or both source and table, as texts."));
        try {
            List<String> keys = watchdog.lostCommits().acknowledge(which, reason, caller(http), watchdog.journal());
            if (keys.isEmpty()) {
                throw Problem.of(Response.Status.NOT_FOUND, LostCommits.NONE_OPEN);
            }
            return new Acknowledged(keys);
        } catch (IOException e) {
            throw Problem.of(
                    Response.Status.SERVICE_UNAVAILABLE,
                    "The journal cannot be written. Check state-dir, and try again.");
        }
    }

    @POST
    @Path("pause")
    public Paused pause(HttpServerRequest http, InputStream body) {
        return setPaused(true, http, body);
    }

    @POST
    @Path("resume")
    public Paused resume(HttpServerRequest http, InputStream body) {
        return setPaused(false, http, body);
    }

    private Paused setPaused(boolean paused, HttpServerRequest http, InputStream body) {
        JsonNode fields = fields(body, Set.of("reason"));
        Optional<String> trouble = watchdog.pause()
                .set(paused, fields.has("reason") ? reason(fields) : "No reason was given.", caller(http));
        if (trouble.isPresent()) {
            throw Problem.of(Response.Status.SERVICE_UNAVAILABLE, trouble.get());
        }
        return new Paused(paused);
    }

    private JsonNode fields(InputStream body, Set<String> known) {
        String expectation = "The body must be a JSON object with no fields but " + new TreeSet<>(known) + ".";
        try {
            // A body that comes in chunks does not announce its length.
            byte[] bytes = body.readNBytes(SizeLimits.BODY_BYTES + 1);
            if (bytes.length > SizeLimits.BODY_BYTES) {
                throw Problem.of(Response.Status.REQUEST_ENTITY_TOO_LARGE, SizeLimits.BODY_TOO_LONG);
            }
            JsonNode fields = bytes.length == 0 ? json.createObjectNode() : json.readTree(bytes);
            if (!fields.isObject() || !fields.propertyStream().allMatch(field -> known.contains(field.getKey()))) {
                throw Problem.badRequest(expectation);
            }
            return fields;
        } catch (IOException e) {
            throw Problem.badRequest(expectation);
        }
    }

    private static String reason(JsonNode fields) {
        String reason = requireNonNullElse(fields.path("reason").textValue(), "");
        if (!ReleaseRequest.isGoodReason(reason)) {
            throw Problem.badRequest("reason must be a text of 1 to " + ReleaseRequest.REASON_LIMIT
                    + " characters. It goes into the journal.");
        }
        return reason;
    }

    private static String caller(HttpServerRequest http) {
        return "api from " + http.remoteAddress().hostAddress();
    }
}
