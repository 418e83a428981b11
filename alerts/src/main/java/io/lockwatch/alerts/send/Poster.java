package io.lockwatch.alerts.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * Makes one HTTP request within a deadline, and classifies the reply. It follows no redirect, which could leak a
 * secret.
 */
public final class Poster {
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /**
     * The only kind of body that is quoted in an error: Slack's, such as channel_not_found. Any other may echo a
     * secret.
     */
    private static final Pattern ERROR_WORD = Pattern.compile("[a-z]+(_[a-z]+){1,4}");

    private static final int BODY_LIMIT = 64;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(DEADLINE)
            .build();

    public Reply post(HttpRequest request, Instant now) throws InterruptedException {
        return exchange(request, now, new ByteArrayOutputStream(), BODY_LIMIT);
    }

    /** Puts the start of the answer, up to that many bytes, into the buffer. */
    Reply exchange(HttpRequest request, Instant now, ByteArrayOutputStream body, int limit)
            throws InterruptedException {
        CompletableFuture<HttpResponse<Void>> exchange = http.sendAsync(
                request,
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk ->
                        chunk.ifPresent(bytes -> body.write(bytes, 0, Math.min(limit - body.size(), bytes.length)))));
        try {
            HttpResponse<Void> response = exchange.get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
            return classify(response, body.toString(UTF_8).strip(), now);
        } catch (ExecutionException | TimeoutException e) {
            String cause = requireNonNullElse(e.getCause(), e).getClass().getSimpleName();
            return new Reply.Busy(request.uri().getHost() + " cannot be reached (" + cause + ")", Optional.empty());
        } finally {
            exchange.cancel(true);
        }
    }

    private static Reply classify(HttpResponse<Void> response, String body, Instant now) {
        int status = response.statusCode();
        if (status / 100 == 2) {
            return new Reply.Accepted();
        }
        String reason = response.uri().getHost() + " answered " + status
                + (body.length() <= BODY_LIMIT && ERROR_WORD.matcher(body).matches() ? " " + body : "");
        return status == 408 || status == 429 || status >= 500
                ? new Reply.Busy(
                        reason,
                        response.headers().firstValue("Retry-After").flatMap(value -> delay(value.strip(), now)))
                : new Reply.Refused(reason);
    }

    private static Optional<Duration> delay(String retryAfter, Instant now) {
        try {
            return Optional.of(
                    retryAfter.matches("\\d{1,9}")
                            ? Duration.ofSeconds(Long.parseLong(retryAfter))
                            : Duration.between(
                                    now,
                                    ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                                            .toInstant()));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
