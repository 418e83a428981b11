package io.lockwatch.lab.flink.job;

import io.lockwatch.lab.writer.PlainFileSystem;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.types.Types;

/** An Iceberg table of one column, in a Hive catalog with Iceberg's default lock settings. */
record NumbersTable(CatalogLoader catalog, TableIdentifier name) {
    static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

    static NumbersTable at(String thriftUri, String name) {
        Configuration hadoop = new Configuration();
        hadoop.set("fs.file.impl", PlainFileSystem.class.getName());
        return new NumbersTable(
                CatalogLoader.hive("lab", hadoop, Map.of("uri", thriftUri)), TableIdentifier.parse(name));
    }

    TableLoader loader() {
        return TableLoader.fromCatalog(catalog, name);
    }
}
