package io.lockwatch.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.journal.StateFile;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps how far a follower has come. If that fails, delivery goes on, and a restart repeats some. */
final class Bookmark<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Bookmark.class);

    private final StateFile<T> file;
    private boolean failing;

    Bookmark(Path stateDir, String name, Class<T> type) {
        file = new StateFile<>(stateDir.resolve("delivery").resolve(URLEncoder.encode(name, UTF_8) + ".json"), type);
    }

    Optional<T> read() throws IOException {
        return file.read();
    }

    void save(T position) {
        try {
            file.write(position);
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("{} cannot be written, so a restart will repeat deliveries: {}", file.file(), e.getMessage());
            }
            failing = true;
        }
    }
}
