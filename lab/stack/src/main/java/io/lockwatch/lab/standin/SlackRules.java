package io.lockwatch.lab.standin;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.standin.StandIn.Answer;
import io.lockwatch.lab.standin.StandIn.Post;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The limits of an incoming webhook and of Block Kit. It is stricter in one way: unescaped markup is an error, not a mention. */
final class SlackRules implements Function<Post, Answer> {
    private static final Duration SPACING = Duration.ofMillis(950);
    private static final Pattern UNESCAPED = Pattern.compile("[<>]|&(?!amp;|lt;|gt;)");

    private Instant lastAccepted = Instant.EPOCH;

    @Override
    public Answer apply(Post post) {
        JsonNode message = post.json();
        JsonNode blocks = message.path("blocks");
        boolean valid = post.headers().getOrDefault("content-type", "").startsWith("application/json")
                && isText(message, 40_000)
                && blocks.size() <= 50
                && blocks.toString().length() <= 13_000
                && blocks.valueStream().allMatch(SlackRules::isValid);
        if (!valid) {
            return new Answer(400, "invalid_payload");
        }
        if (post.at().isBefore(lastAccepted.plus(SPACING))) {
            return new Answer(429, "rate_limited", "1");
        }
        lastAccepted = post.at();
        return new Answer(200, "ok");
    }

    private static boolean isValid(JsonNode block) {
        return switch (block.path("type").asText()) {
            case "header" -> block.at("/text/type").asText().equals("plain_text") && isText(block.path("text"), 150);
            case "section" ->
                block.has("fields") ? areTexts(block.get("fields"), 2_000) : isText(block.path("text"), 3_000);
            case "context" -> areTexts(block.path("elements"), 3_000);
            default -> false;
        };
    }

    private static boolean areTexts(JsonNode list, int limit) {
        return !list.isEmpty() && list.size() <= 10 && list.valueStream().allMatch(item -> isText(item, limit));
    }

    private static boolean isText(JsonNode object, int limit) {
        String text = object.path("text").asText();
        return !text.isEmpty()
                && text.length() <= limit
                && !UNESCAPED.matcher(text).find();
    }
}
