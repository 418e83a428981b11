package io.lockwatch.lab;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** A certificate for 127.0.0.1 that is its own authority, as a PKCS 12 store and as two PEM files. */
public record SelfSigned(Path store, Path certificate, Path key) {
    public static final String PASSWORD = "store-secret";

    private static final String ALIAS = "lab";

    public static SelfSigned make(Workspace workspace) {
        Path folder = workspace.newFolder("tls");
        SelfSigned files = new SelfSigned(
                folder.resolve("store.p12"), folder.resolve("certificate.pem"), folder.resolve("key.pem"));
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        workspace
                .start(
                        "keytool",
                        new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-alias",
                                ALIAS,
                                "-keyalg",
                                "RSA",
                                "-dname",
                                "CN=" + Ports.LOOPBACK,
                                "-ext",
                                "san=ip:" + Ports.LOOPBACK,
                                "-ext",
                                "bc:c",
                                "-keystore",
                                files.store().toString(),
                                "-storepass",
                                PASSWORD))
                .awaitExit();
        LabException.run("Cannot read the key", () -> {
            KeyStore loaded = files.load();
            workspace.write(
                    files.certificate(),
                    pem("CERTIFICATE", loaded.getCertificate(ALIAS).getEncoded()));
            workspace.write(
                    files.key(),
                    pem(
                            "PRIVATE KEY",
                            loaded.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));
        });
        return files;
    }

    public KeyStore load() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    private static String pem(String kind, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    }
}
