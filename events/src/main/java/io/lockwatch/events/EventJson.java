package io.lockwatch.events;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import com.fasterxml.jackson.datatype.jsr310.ser.InstantSerializer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** The JSON form of this package's types. */
public final class EventJson {
    /** Always three digits after the second. By default Jackson writes none, three, six or nine. */
    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private EventJson() {}

    /**
     * A new mapper. It skips fields that a later release adds, and reads an unknown enum value as the cautious one that
     * each enum marks as its default.
     */
    public static ObjectMapper mapper() {
        SimpleModule instants = new SimpleModule()
                .addSerializer(
                        Instant.class, new InstantSerializer(InstantSerializer.INSTANCE, false, false, MILLISECONDS) {})
                .addDeserializer(Instant.class, InstantDeserializer.INSTANT);
        ObjectMapper mapper = new ObjectMapper().registerModule(instants);
        mapper.coercionConfigFor(Instant.class).setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail);
        // Without FAIL_ON_NUMBERS_FOR_ENUMS, 1 would be read by its position, as the verdict "dead".
        return mapper.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE);
    }
}
