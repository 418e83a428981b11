package io.lockwatch.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes the replies that can be long. Only a few are written at once, each in parts, so readers cannot exhaust the heap. */
@Singleton
public final class LongReplies {
    private static final int AT_ONCE = 8;

    /** Each waits on one of the server's threads, of which some must be left for the status and for releases. */
    private static final int WAITING = 64;

    private static final long WAIT_SECONDS = 5;
    private static final int PART_SIZE = 500;

    /** Some entries of a listing, and the cursor for those that follow, if any do. */
    record Part<T>(List<T> entries, @Nullable String next) {}

    @FunctionalInterface
    interface Listing<T> {
        /** The cursor is empty for the first part. */
        Part<T> read(Optional<String> cursor, int size) throws IOException;
    }

    @FunctionalInterface
    interface Whole {
        Object read() throws IOException;
    }

    private final ObjectMapper json;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    LongReplies(ObjectMapper json) {
        this.json = json;
    }

    /** Writes up to that many entries under that field's name, and then the cursor under {@code next}. */
    <T> StreamingOutput paged(String field, int limit, Listing<T> listing) {
        ObjectWriter writer = json.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        return inTurn(body -> {
            // Closed only on success: closing would complete the JSON of a reply that has failed.
            JsonGenerator out = writer.createGenerator(body);
            out.writeStartObject();
            out.writeArrayFieldStart(field);
            String next = null;
            int left = limit;
            do {
                Part<T> part = listing.read(Optional.ofNullable(next), Math.min(left, PART_SIZE));
                for (T entry : part.entries()) {
                    writer.writeValue(out, entry);
                }
                left -= part.entries().size();
                next = part.next();
            } while (next != null && left > 0);
            out.writeEndArray();
            out.writeStringField("next", next);
            out.writeEndObject();
            out.close();
        });
    }

    /** For a reply that cannot be read in parts. */
    StreamingOutput whole(Whole reply) {
        return inTurn(body -> json.writeValue(body, reply.read()));
    }

    private StreamingOutput inTurn(StreamingOutput reply) {
        return body -> {
            if (!awaitTurn()) {
                throw new WebApplicationException(Problem.response(
                                Response.Status.TOO_MANY_REQUESTS,
                                "Too many listings are being read. Try again in a second.")
                        .header(HttpHeaders.RETRY_AFTER, 1)
                        .build());
            }
            try {
                reply.write(body);
            } finally {
                turns.release();
            }
        };
    }

    private boolean awaitTurn() {
        try {
            return turns.getQueueLength() < WAITING && turns.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
