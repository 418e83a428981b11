package io.lockwatch.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockwatch.events.EventJson;
import io.lockwatch.lab.process.LabException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Calls an HTTP API that takes a bearer token and speaks JSON. */
record JsonClient(HttpClient http, String base, String token) {
    static final ObjectMapper JSON = EventJson.mapper();

    /** Fails unless the answer is a success. */
    JsonNode send(String method, String path, @Nullable JsonNode body) {
        return LabException.call(method + " " + path + " failed", () -> {
            HttpResponse<String> response = exchange(method, path, body);
            if (response.statusCode() / 100 != 2) {
                throw new LabException(method + " " + path + " gave " + response.statusCode() + ": " + response.body());
            }
            return JSON.readTree(response.body());
        });
    }

    boolean isOk(String path) throws InterruptedException {
        try {
            return exchange("GET", path, null).statusCode() == 200;
        } catch (IOException e) {
            return false;
        }
    }

    private HttpResponse<String> exchange(String method, String path, @Nullable JsonNode body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
