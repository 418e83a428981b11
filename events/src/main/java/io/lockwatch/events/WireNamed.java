package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An enum constant whose public name is its Java name in lower case, with hyphens. */
public interface WireNamed {
    String name();

    @JsonValue
    default String wireName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The choice with that public name, in any letter case. */
    static <E extends WireNamed> Optional<E> find(E[] choices, String name) {
        return Stream.of(choices)
                .filter(choice -> choice.wireName().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The public names, for a message. */
    static String list(WireNamed[] choices) {
        return Stream.of(choices).map(WireNamed::wireName).collect(Collectors.joining(", "));
    }
}
