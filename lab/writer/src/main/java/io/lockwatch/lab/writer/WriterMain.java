package io.lockwatch.lab.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.iceberg.types.Types;

/**
 * Takes the thrift URI, the warehouse, a host name and the heartbeat interval in milliseconds. Then it reads commands,
 * one a line, and answers each with a line that starts with {@code >}.
 */
public final class WriterMain {
    private final BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final HiveCatalog catalog = new HiveCatalog();
    private final AtomicBoolean holdNextCommit = new AtomicBoolean();

    private WriterMain() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        WriterMain writer = new WriterMain();
        Configuration hadoop = new Configuration();
        hadoop.set("iceberg.hive.lock-heartbeat-interval-ms", arguments[3]);
        // A waiter's polls are its heartbeats. Iceberg spaces them out to 5 s, which a shortened policy would call
        // silence.
        hadoop.setLong("iceberg.hive.lock-check-max-wait-ms", Math.min(5_000, Long.parseLong(arguments[3])));
        writer.catalog.setConf(hadoop);
        writer.catalog.initialize("lab", Map.of("uri", arguments[0], "warehouse", arguments[1]));
        SteeredClients.install(writer.catalog, arguments[2], writer::holdIfAsked);
        writer.catalog.listNamespaces();
        answer("ready");
        for (String line = writer.commands.readLine(); line != null; line = writer.commands.readLine()) {
            answer(writer.obey(line.split(" ", -1)));
        }
        System.exit(0);
    }

    private String obey(String[] words) {
        TableIdentifier table = TableIdentifier.parse(words[1]);
        holdNextCommit.set(words[0].equals("hold"));
        return switch (words[0]) {
            case "create" -> create(table);
            case "append", "hold" -> append(catalog.loadTable(table), words[2]);
            case "list" ->
                StreamSupport.stream(catalog.loadTable(table).snapshots().spliterator(), false)
                        .map(snapshot -> snapshot.summary().get("label"))
                        .collect(Collectors.joining(","));
            default -> throw new IllegalArgumentException("Unknown command " + words[0]);
        };
    }

    private String create(TableIdentifier table) {
        if (!catalog.namespaceExists(table.namespace())) {
            catalog.createNamespace(table.namespace());
        }
        catalog.createTable(table, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
        return "created";
    }

    /** The commit is real. The data file is only named in it, since no lock depends on its content. */
    private static String append(Table table, String label) {
        table.newFastAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(table.location() + "/data/" + label + ".parquet")
                        .withFileSizeInBytes(1)
                        .withRecordCount(1)
                        .build())
                .set("label", label)
                .commit();
        return "committed";
    }

    /** Stops at the worst moment: the lock is held and the base has been checked, but the swap is not sent yet. */
    private void holdIfAsked() {
        if (holdNextCommit.getAndSet(false)) {
            answer("holding");
            try {
                commands.readLine();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void answer(String line) {
        System.out.println("> " + line);
    }
}
