package io.lockwatch.audit.iceberg;

import io.lockwatch.source.hive.commits.MetadataName;
import java.util.List;
import java.util.Map;

/**
 * What an audit needs of one metadata file.
 *
 * @param ancestors the files that it was built on, oldest first
 * @param traits its columns, properties and other settings
 */
record Metadata(
        String location,
        String tableUuid,
        Map<String, TableSnapshot> snapshots,
        List<MetadataName> ancestors,
        Map<Trait, String> traits) {
    /** One thing that a commit can set, such as a column or a property. */
    record Trait(String kind, String name) {}

    MetadataName name() {
        return MetadataName.of(location);
    }
}
