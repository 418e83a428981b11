package io.lockwatch.service;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.Settings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.nio.file.Files;
import java.util.List;

/** Checks the certificate and the key, since Quarkus would answer a wrong one with a stack trace. */
final class TlsFiles {
    private TlsFiles() {}

    static void check(Settings.Tls tls) {
        try {
            KeyStoreHelper.loadKeyCert(
                    List.of(Buffer.buffer(Files.readAllBytes(tls.key()))),
                    List.of(Buffer.buffer(Files.readAllBytes(tls.certificate()))));
        } catch (Exception e) {
            throw new ConfigException("http.tls cannot be used. " + tls.certificate()
                    + " must be a readable PEM certificate, and " + tls.key() + " its PEM key without a passphrase.");
        }
    }
}
