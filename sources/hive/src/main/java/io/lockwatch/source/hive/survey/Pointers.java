package io.lockwatch.source.hive.survey;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Obstruction;
import io.lockwatch.events.Target;
import io.lockwatch.plugin.Site;
import io.lockwatch.source.hive.iceberg.MetadataException;
import io.lockwatch.source.hive.iceberg.Storage;
import io.lockwatch.source.hive.jdbc.Inspection;
import io.lockwatch.source.hive.jdbc.Names;
import io.lockwatch.source.hive.jdbc.TableRows;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Checks that a table's pointer names a file that is there. If it does not, every commit and every read fails. */
final class Pointers implements AutoCloseable {
    /** Without one of these, the AWS SDK would ask the machine's metadata service. */
    private static final List<String> AWS_LOGINS = List.of(
            "AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI");

    /** A table's {@code metadata_location} and {@code previous_metadata_location}. Both are empty if it is not Iceberg's. */
    record Pointer(long id, String table, String current, String previous) {}

    private final Site site;
    private final Storage storage;

    Pointers(Site site) {
        this.site = site;
        storage = new Storage(
                site.storage().s3Endpoint(site.environment()).map(URI::create),
                site.storage().webhdfs().stream().map(URI::create).toList(),
                site.environment().get("HADOOP_USER_NAME"));
    }

    /** One for each catalog that has a table of that name. Empty without the grants. */
    static Optional<List<Pointer>> of(Inspection inspection, String table) throws SourceException {
        Names names = new Names(List.of(Target.named(table)));
        return read(inspection, names.where(), names.parameters());
    }

    /** Empty without the grants. */
    static Optional<List<Pointer>> read(Inspection inspection, String condition, Object... parameters)
            throws SourceException {
        String sql = "SELECT t.\"TBL_ID\", d.\"NAME\", t.\"TBL_NAME\", p.\"PARAM_VALUE\", q.\"PARAM_VALUE\" AS earlier"
                + TableRows.TABLES + TableRows.PARAMETERS
                + " AND p.\"PARAM_KEY\" = 'metadata_location'"
                + " LEFT JOIN \"TABLE_PARAMS\" q ON q.\"TBL_ID\" = t.\"TBL_ID\" AND q.\"PARAM_KEY\" = 'previous_metadata_location'"
                + condition;
        return inspection.ifGranted(link -> link.query(
                sql,
                row -> new Pointer(
                        row.number("TBL_ID"),
                        row.text("NAME") + "." + row.text("TBL_NAME"),
                        row.text("PARAM_VALUE"),
                        row.text("EARLIER")),
                parameters));
    }

    /** A location is a writer's text, so no host that it names is asked: only the storage that the site has named. */
    Optional<String> whyUnreadable(String location) {
        if (location.matches("(?is)s3[an]?://.*")) {
            return Optional.of(
                            location
                                    + " is not looked at. Give lockwatch AWS_ACCESS_KEY_ID, AWS_PROFILE or a role, and storage.s3-endpoint if it has one.")
                    .filter(unused -> AWS_LOGINS.stream()
                            .noneMatch(name -> site.environment().get(name).isPresent()));
        }
        if (location.matches("(?is)hdfs://.*")) {
            return Optional.of(location + " is not looked at. Set storage.webhdfs.")
                    .filter(unused -> site.storage().webhdfs().isEmpty());
        }
        return Optional.of(location + " is not looked at. See with its store's own tool whether it is there.")
                .filter(unused -> !location.matches("(?is)(file:)?/.*"));
    }

    Optional<Obstruction> check(Pointer pointer) throws MetadataException {
        if (storage.exists(pointer.current())) {
            return Optional.empty();
        }
        // The way back is pasted into Hive, so it is offered only for plain names.
        boolean hasWayBack = pointer.previous().matches("[\\w:/.=+@-]+")
                && pointer.table().matches("\\w+\\.\\w+")
                && whyUnreadable(pointer.previous()).isEmpty()
                && storage.exists(pointer.previous());
        return Optional.of(new Obstruction(
                Obstruction.MISSING_METADATA,
                pointer.table(),
                "The table points to " + pointer.current()
                        + ", which does not exist, so every commit and every read fails.",
                "Restore that file, if the storage keeps deleted ones. "
                        + (hasWayBack
                                ? "Else give up its commit, and go back to the previous file, which is there. Behind the fence, first run 'lockwatch fence exempt "
                                        + pointer.table() + " --for 1h'. In Hive: ALTER TABLE " + pointer.table()
                                        + " SET TBLPROPERTIES ('metadata_location'='" + pointer.previous() + "')"
                                : "Else set the table's metadata_location to the newest file beside it: the previous one cannot be found."),
                null));
    }

    @Override
    public void close() {
        storage.close();
    }
}
