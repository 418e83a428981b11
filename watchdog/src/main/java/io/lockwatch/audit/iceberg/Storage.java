package io.lockwatch.audit.iceberg;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens files by the locations that Iceberg writes. */
public final class Storage implements AutoCloseable {
    private static final Pattern S3 = Pattern.compile("(?is)s3[an]?://([^/]+)/(.+)");
    private static final Pattern SCHEME = Pattern.compile("(?s)(\\w{2,})://.*");

    private final Optional<URI> s3Endpoint;
    private @Nullable S3Objects s3;

    public Storage(Optional<URI> s3Endpoint) {
        this.s3Endpoint = s3Endpoint;
    }

    InputStream open(String location) throws MetadataException {
        Matcher object = S3.matcher(location);
        if (object.matches()) {
            if (s3 == null) {
                s3 = new S3Objects(s3Endpoint);
            }
            return s3.open(location, object.group(1), object.group(2));
        }
        String path = location.replaceFirst("(?i)^file:(//)?", "");
        if (SCHEME.matcher(path).matches()) {
            throw new MetadataException(
                    location + " is neither a local path nor an object like s3://bucket/key. Copy it to this machine.");
        }
        try {
            if (Files.isDirectory(Path.of(path))) {
                throw new MetadataException(location + " is a folder. Name a *.metadata.json file in it.");
            }
            return Files.newInputStream(Path.of(path));
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new MetadataException(location + " does not exist. Check the path.");
        } catch (IOException e) {
            throw new MetadataException(location + " cannot be read. Check its permissions.");
        }
    }

    @Override
    public void close() {
        if (s3 != null) {
            s3.close();
        }
    }
}
