package io.lockwatch.lab.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.hive.HiveCatalog;

/**
 * Takes the thrift URI, the warehouse, a host name (empty for its real one), the heartbeat interval in milliseconds, and
 * any more properties of the catalog. Then it reads commands, one a line, and answers each with a line that starts with {@code >}.
 */
public final class WriterMain {
    private final BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final AtomicBoolean holdNextCommit = new AtomicBoolean();

    private WriterMain() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        WriterMain writer = new WriterMain();
        Configuration hadoop = new Configuration();
        hadoop.set("iceberg.hive.lock-heartbeat-interval-ms", arguments[3]);
        // A waiter's polls are its heartbeats. Iceberg spaces them out to 5 s, which a shortened policy would call
        // silence.
        hadoop.setLong("iceberg.hive.lock-check-max-wait-ms", Math.min(5_000, Long.parseLong(arguments[3])));
        hadoop.set("fs.file.impl", PlainFileSystem.class.getName());
        Map<String, String> properties = new HashMap<>(Map.of("uri", arguments[0], "warehouse", arguments[1]));
        Stream.of(arguments).skip(4).map(pair -> pair.split("=", 2)).forEach(pair -> properties.put(pair[0], pair[1]));
        HiveCatalog catalog = (HiveCatalog) CatalogUtil.buildIcebergCatalog("lab", properties, hadoop);
        SteeredClients.install(catalog, arguments[2], writer::holdIfAsked);
        catalog.listNamespaces();
        answer("ready");
        Operations operations = new Operations(catalog);
        for (String line = writer.commands.readLine(); line != null; line = writer.commands.readLine()) {
            writer.holdNextCommit.set(line.startsWith("hold "));
            try {
                answer(operations.perform(List.of(line.split(" ", -1))));
            } catch (RuntimeException e) {
                answer("failed " + e.getClass().getSimpleName() + ": "
                        + String.valueOf(e.getMessage()).replace('\n', ' '));
            }
        }
        System.exit(0);
    }

    /** Stops at the worst moment: the lock is held and the base has been checked, but the swap is not sent yet. */
    private void holdIfAsked() {
        if (holdNextCommit.getAndSet(false)) {
            answer("holding");
            try {
                // A pipe that is closed must not let the commit go on.
                if (commands.readLine() == null) {
                    Runtime.getRuntime().halt(1);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void answer(String line) {
        System.out.println("> " + line);
    }
}
