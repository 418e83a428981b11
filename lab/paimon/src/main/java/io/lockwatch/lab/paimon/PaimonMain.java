package io.lockwatch.lab.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.types.DataTypes;

/**
 * Takes the thrift URI and the warehouse. Each line of input is a tag and a table, to which it appends a row.
 * The answer is {@code > TAG MILLISECONDS [[ROWS]]}.
 */
public final class PaimonMain {
    private PaimonMain() {}

    public static void main(String[] arguments) throws Exception {
        // Paimon takes this lock by default only on an object store.
        Catalog catalog = CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(
                Map.of("metastore", "hive", "uri", arguments[0], "warehouse", arguments[1], "lock.enabled", "true"))));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", 2);
            long start = System.nanoTime();
            long rows = append(catalog, Identifier.fromString(words[1]));
            System.out.println("> " + words[0] + " " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " [["
                    + rows + "]]");
        }
        System.exit(0);
    }

    private static long append(Catalog catalog, Identifier name) throws Exception {
        catalog.createTable(
                name,
                Schema.newBuilder()
                        .column("id", DataTypes.INT())
                        .option("file.format", "avro")
                        .build(),
                true);
        Table table = catalog.getTable(name);
        BatchWriteBuilder batch = table.newBatchWriteBuilder();
        try (BatchTableWrite write = batch.newWrite();
                BatchTableCommit commit = batch.newCommit()) {
            write.write(GenericRow.of(1));
            commit.commit(write.prepareCommit());
        }
        return table.snapshot(table.latestSnapshotId().orElseThrow()).totalRecordCount();
    }
}
