package io.lockwatch.audit.iceberg;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks the store for a location by its scheme. */
public final class Storage implements AutoCloseable {
    private static final Pattern FOREIGN_SCHEME = Pattern.compile("(?is)(?!file:)\\w{2,}://.*");

    private final Optional<URI> s3Endpoint;
    private final WebHdfs hdfs;
    private @Nullable S3Objects s3;

    /** @param nameNodes WebHDFS addresses; if there is none, an {@code hdfs://} location's own host is asked */
    public Storage(Optional<URI> s3Endpoint, List<URI> nameNodes, Optional<String> hadoopUser) {
        this.s3Endpoint = s3Endpoint;
        hdfs = new WebHdfs(nameNodes, hadoopUser);
    }

    FileStore storeOf(String location) throws MetadataException {
        if (S3Objects.LOCATION.matcher(location).matches()) {
            if (s3 == null) {
                s3 = new S3Objects(s3Endpoint);
            }
            return s3;
        }
        if (WebHdfs.LOCATION.matcher(location).matches()) {
            return hdfs;
        }
        if (FOREIGN_SCHEME.matcher(location).matches()) {
            throw new MetadataException(
                    location + " is not a local path, s3://bucket/key or hdfs://host/path. Copy it to this machine.");
        }
        return new LocalFiles();
    }

    @Override
    public void close() {
        if (s3 != null) {
            s3.close();
        }
    }
}
