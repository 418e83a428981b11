package io.lockwatch.lab.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockwatch.events.EventJson;
import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An HTTP server that judges each POST by one service's rules, and can be told to fail first. */
public final class StandIn implements AutoCloseable {
    /** A request, with its header names in lower case. */
    public record Post(String path, Map<String, String> headers, String body, Instant at) {
        public JsonNode json() {
            return LabException.call("Not JSON", () -> EventJson.mapper().readTree(body));
        }
    }

    /** A reply. The delay is for Retry-After. */
    public record Answer(int status, String body, @Nullable String retryAfter) {
        public Answer(int status, String body) {
            this(status, body, null);
        }
    }

    /** Like a real webhook's, the path is the secret. */
    private final String path = "/services/hunter2-" + UUID.randomUUID();

    private final HttpServer server = LabException.call(
            "Cannot listen", () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private final Function<Post, Answer> rules;
    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
    private final List<Post> attempts = new CopyOnWriteArrayList<>();
    private final List<Post> accepted = new CopyOnWriteArrayList<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();
    private volatile boolean down;

    private StandIn(Function<Post, Answer> rules) {
        this.rules = rules;
        server.createContext(path, this::handle);
        server.start();
    }

    public static StandIn slack() {
        return new StandIn(new SlackRules());
    }

    public static StandIn pagerDuty() {
        return new StandIn(PagerDutyRules::judge);
    }

    /** Accepts anything. */
    public static StandIn webhook() {
        return new StandIn(post -> new Answer(200, "ok"));
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort() + path;
    }

    /** The next requests get these answers, whatever they say. */
    public void answerNext(Answer... answers) {
        script.addAll(List.of(answers));
    }

    /** While it is down, every request gets 503. */
    public void setDown(boolean isDown) {
        down = isDown;
    }

    public List<Post> attempts() {
        return List.copyOf(attempts);
    }

    public List<Post> accepted() {
        return List.copyOf(accepted);
    }

    /** Waits until that many have been accepted, and fails if any request broke the service's rules. */
    public List<Post> awaitAccepted(int count) {
        Await.until(count + " posts are accepted", () -> accepted.size() >= count || !violations.isEmpty());
        if (!violations.isEmpty()) {
            throw new LabException("The stand-in refused: " + violations);
        }
        return accepted();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Map<String, String> headers = new HashMap<>();
            exchange.getRequestHeaders()
                    .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
            Post post = new Post(
                    exchange.getRequestURI().getPath(),
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    Instant.now());
            attempts.add(post);
            Answer answer = down
                    ? new Answer(503, "down")
                    : Optional.ofNullable(script.poll()).orElseGet(() -> judge(post));
            if (answer.retryAfter() != null) {
                exchange.getResponseHeaders().add("Retry-After", answer.retryAfter());
            }
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
        }
    }

    private Answer judge(Post post) {
        Answer answer = rules.apply(post);
        if (answer.status() / 100 == 2) {
            accepted.add(post);
        } else if (answer.status() != 429) {
            violations.add(answer.body() + " for " + post.body());
        }
        return answer;
    }
}
