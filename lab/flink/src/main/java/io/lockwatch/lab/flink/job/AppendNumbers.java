package io.lockwatch.lab.flink.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.flink.sink.FlinkSink;

/**
 * Takes the thrift URI. For each line of input, {@code TAG TABLE FIRST COUNT}, it runs a job in this JVM that appends those
 * numbers, one for each checkpoint. The answer is {@code > TAG MILLISECONDS OUTCOME}. It runs on Flink 1.17 to 2.1.
 */
public final class AppendNumbers {
    private static final Map<String, String> SETTINGS = Map.of(
            "execution.checkpointing.interval", "200ms",
            // A failed commit must fail the job, and not be hidden by a restart.
            "restart-strategy.type", "none",
            "rest.bind-address", "127.0.0.1",
            "rest.address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1");

    private AppendNumbers() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", -1);
            long start = System.nanoTime();
            String outcome = "committed";
            try {
                append(NumbersTable.at(arguments[0], words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]));
            } catch (Exception e) {
                e.printStackTrace();
                outcome = e.getClass().getSimpleName() + ": " + e.getMessage();
            }
            System.out.println(
                    "> " + words[0] + " " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " " + outcome);
        }
        System.exit(0);
    }

    private static void append(NumbersTable table, long first, long count) throws Exception {
        DataGeneratorSource<RowData> numbers = new DataGeneratorSource<>(
                index -> GenericRowData.of(first + index),
                count,
                RateLimiterStrategy.perCheckpoint(1),
                TypeInformation.of(RowData.class));
        StreamExecutionEnvironment flink =
                StreamExecutionEnvironment.createLocalEnvironment(1, Configuration.fromMap(SETTINGS));
        FlinkSink.forRowData(flink.fromSource(numbers, WatermarkStrategy.noWatermarks(), "numbers"))
                .tableLoader(table.loader())
                .append();
        flink.execute("append");
    }
}
