package io.lockwatch.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventJsonTest {
    /** What the first release stores. It must stay readable, and be written the same, in every later one. */
    private static final String STORED = """
            {"specversion":"1.0","id":"1","source":"eu%20prod","type":"io.lockwatch.release.withheld",
             "subject":"sales.orders","time":"2026-12-08T03:12:50.000Z","datacontenttype":"application/json",
             "data":{"source":"eu prod","lock":{"source":"eu prod","id":"4711","state":"acquired","txn":null,
               "targets":[{"db":"sales","table":"orders","partition":null,"type":"exclusive"}],
               "holder":{"host":"tm-1","user":"etl","agent":"Iceberg-1","liveness":"dead",
                         "pod":{"namespace":"data","name":"tm-1"}},
               "acquiredAt":"2026-12-08T03:12:44.120Z","lastHeartbeat":"2026-12-08T03:12:44.120Z",
               "blockedBy":null,"blocking":["4712"],"waiters":1,
               "verdict":"dead","action":"release","withheld":"observe-mode","why":"It died."}}}
            """;

    private final ObjectMapper json = EventJson.mapper();

    @Test
    void readsAndWritesTheStoredForm() throws IOException {
        Instant taken = Instant.parse("2026-12-08T03:12:44.120Z");
        Lock lock = new Lock(
                "eu prod",
                "4711",
                LockState.ACQUIRED,
                null,
                List.of(new Target("sales", "orders", null, LockType.EXCLUSIVE)),
                new Holder("tm-1", "etl", "Iceberg-1", Liveness.DEAD, new PodName("data", "tm-1"), null, null),
                taken,
                taken,
                null,
                List.of("4712"),
                1,
                Verdict.DEAD,
                Action.RELEASE,
                Withheld.OBSERVE_MODE,
                "It died.");
        Event event = Event.of(
                "1",
                Instant.parse("2026-12-08T03:12:50Z"),
                EventType.RELEASE_WITHHELD,
                new EventData("eu prod", lock, null, null, null, null, null, null, null));

        assertThat(json.readValue(STORED, Event.class)).isEqualTo(event);
        assertThat(json.readTree(json.writeValueAsString(event)))
                .isEqualTo(json.readTree(STORED.replace("\"why\"", "\"cause\":null,\"certainty\":null,\"why\"")));
    }

    @ParameterizedTest
    @CsvSource({
        "2026-12-08T03:12:50Z, 2026-12-08T03:12:50.000Z",
        "2026-12-08T03:12:50.1Z, 2026-12-08T03:12:50.100Z",
        "2026-12-08T03:12:50.123999999Z, 2026-12-08T03:12:50.123Z",
        "2026-12-08T05:12:50+02:00, 2026-12-08T03:12:50.000Z",
        "+10000-01-01T00:00:00Z, +10000-01-01T00:00:00.000Z"
    })
    void readsAnyIsoTimeAndWritesMillisecondsInUtc(String read, String written) throws IOException {
        Instant time = json.readValue('"' + read + '"', Instant.class);

        assertThat(time).isEqualTo(Instant.parse(read));
        assertThat(json.writeValueAsString(time)).isEqualTo('"' + written + '"');
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "2026-12-08"})
    void refusesWhatIsNoTime(String text) {
        assertThatThrownBy(() -> json.readValue('"' + text + '"', Instant.class))
                .isInstanceOf(MismatchedInputException.class);
    }

    @Test
    void skipsFieldsOfALaterRelease() throws IOException {
        String later = STORED.replace("\"waiters\":1", "\"waiters\":1,\"novelty\":true");

        assertThat(json.readValue(later, Event.class)).isEqualTo(json.readValue(STORED, Event.class));
    }
}
