package io.lockwatch.lab.flink.job;

import java.io.IOException;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Prints each record in the data files of a table's current snapshot, after a {@code >}. Takes what the job takes. */
public final class ReadNumbers {
    private ReadNumbers() {}

    public static void main(String[] arguments) throws IOException {
        NumbersTable table = NumbersTable.at(arguments[0], arguments[1]);
        try (CloseableIterable<Record> records = IcebergGenerics.read(
                        table.catalog().loadCatalog().loadTable(table.name()))
                .build()) {
            records.forEach(record -> System.out.println("> " + record.getField("id")));
        }
        // Iceberg's pool of metastore clients would keep the JVM up.
        System.exit(0);
    }
}
