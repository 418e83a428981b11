package io.lockwatch.lab.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.standin.StandIn.Answer;
import io.lockwatch.lab.standin.StandIn.Post;

/** The limits of the Events API v2. It also insists on a dedup_key, without which every trigger is a new alert. */
final class PagerDutyRules {
    private PagerDutyRules() {}

    static Answer judge(Post post) {
        JsonNode event = post.json();
        String action = event.path("event_action").asText();
        boolean valid = post.body().getBytes(UTF_8).length <= 512_000
                && event.path("routing_key").asText().length() == 32
                && fits(event.path("dedup_key"), 255)
                && (action.equals("resolve") || (action.equals("trigger") && isValid(event.path("payload"))));
        return valid ? new Answer(202, "{\"status\":\"success\"}") : new Answer(400, "{\"status\":\"invalid event\"}");
    }

    private static boolean isValid(JsonNode payload) {
        return fits(payload.path("summary"), 1_024)
                && fits(payload.path("source"), 255)
                && payload.path("severity").asText().matches("critical|error|warning|info");
    }

    private static boolean fits(JsonNode text, int limit) {
        return text.isTextual() && !text.asText().isEmpty() && text.asText().length() <= limit;
    }
}
