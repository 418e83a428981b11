package io.lockwatch.lab.flink.job;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.flink.sink.FlinkSink;

/**
 * Creates a table and writes 0, 1, 2 and so on into it, without end. Iceberg's sink commits once for each checkpoint.
 * Takes the thrift URI and the table's name, whose database must exist.
 */
public final class NumbersJob {
    private static final int RECORDS_PER_SECOND = 100;

    private NumbersJob() {}

    public static void main(String[] arguments) throws Exception {
        NumbersTable table = NumbersTable.at(arguments[0], arguments[1]);
        table.catalog().loadCatalog().createTable(table.name(), NumbersTable.SCHEMA);

        DataGeneratorSource<RowData> numbers = new DataGeneratorSource<>(
                number -> GenericRowData.of(number),
                Long.MAX_VALUE,
                RateLimiterStrategy.perSecond(RECORDS_PER_SECOND),
                TypeInformation.of(RowData.class));
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        FlinkSink.forRowData(flink.fromSource(numbers, WatermarkStrategy.noWatermarks(), "numbers"))
                .tableLoader(table.loader())
                .append();
        flink.execute("numbers");
    }
}
