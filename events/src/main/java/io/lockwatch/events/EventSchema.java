package io.lockwatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The JSON Schema of the events. Its {@code $defs} hold {@code data}, {@code lock} and {@code transaction}. */
public final class EventSchema {
    private EventSchema() {}

    public static String text() {
        try (InputStream in = requireNonNull(EventSchema.class.getResourceAsStream("event.schema.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
