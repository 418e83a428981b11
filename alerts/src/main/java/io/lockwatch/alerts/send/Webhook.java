package io.lockwatch.alerts.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockwatch.alerts.Page;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts the CloudEvent behind each page, signed as the Standard Webhooks specification describes. */
public record Webhook(Endpoint endpoint, Optional<SecretKeySpec> key) implements Receiver {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String ENCODED = "whsec_";

    /**
     * A secret is used as it is, unless it has the specification's form: a prefix, then base64.
     *
     * @throws IllegalArgumentException if it has that prefix and no base64 after it
     */
    public static SecretKeySpec keyFrom(String secret) {
        return new SecretKeySpec(
                secret.startsWith(ENCODED)
                        ? Base64.getDecoder().decode(secret.substring(ENCODED.length()))
                        : secret.getBytes(UTF_8),
                ALGORITHM);
    }

    @Override
    public Optional<HttpRequest> request(Page page, Instant now) {
        if (page.kind() == Page.Kind.REFRESHED) {
            return Optional.empty();
        }
        // One event can both open an incident and expose an offender. A receiver that drops repeats must keep both.
        String id = page.event().id() + (page.kind() == Page.Kind.REPEAT_OFFENDER ? "-repeat" : "");
        ObjectNode event = Endpoint.JSON.valueToTree(page.event());
        Optional.ofNullable(page.text().link()).ifPresent(link -> event.put("link", link));
        String body = event.put("id", id)
                .put("incident", page.key())
                .put("incidentchange", page.kind().wireName())
                .put("severity", page.severity().wireName())
                .put("summary", page.text().title())
                .toString();
        String timestamp = Long.toString(now.getEpochSecond());
        HttpRequest.Builder request = endpoint.post("application/cloudevents+json; charset=utf-8", body)
                .header("webhook-id", id)
                .header("webhook-timestamp", timestamp);
        key.ifPresent(
                secret -> request.header("webhook-signature", "v1," + sign(secret, id + "." + timestamp + "." + body)));
        return Optional.of(request.build());
    }

    @Override
    public String toString() {
        return "webhook at " + endpoint;
    }

    private static String sign(SecretKeySpec secret, String content) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
