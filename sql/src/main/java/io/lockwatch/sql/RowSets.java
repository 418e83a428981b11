package io.lockwatch.sql;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.sql.rows.Column;
import io.lockwatch.sql.rows.ColumnType;
import io.lockwatch.sql.rows.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TBoolColumn;
import org.apache.hive.service.rpc.thrift.TCLIServiceConstants;
import org.apache.hive.service.rpc.thrift.TColumn;
import org.apache.hive.service.rpc.thrift.TColumnDesc;
import org.apache.hive.service.rpc.thrift.TDoubleColumn;
import org.apache.hive.service.rpc.thrift.TI32Column;
import org.apache.hive.service.rpc.thrift.TI64Column;
import org.apache.hive.service.rpc.thrift.TPrimitiveTypeEntry;
import org.apache.hive.service.rpc.thrift.TRowSet;
import org.apache.hive.service.rpc.thrift.TStringColumn;
import org.apache.hive.service.rpc.thrift.TTableSchema;
import org.apache.hive.service.rpc.thrift.TTypeDesc;
import org.apache.hive.service.rpc.thrift.TTypeEntry;
import org.apache.hive.service.rpc.thrift.TTypeId;
import org.apache.hive.service.rpc.thrift.TTypeQualifierValue;
import org.apache.hive.service.rpc.thrift.TTypeQualifiers;
import org.jspecify.annotations.Nullable;

/** Results in the protocol's form: column by column, each with a bitmap of its nulls. */
final class RowSets {
    private RowSets() {}

    static TTableSchema schema(List<Column> columns) {
        List<TColumnDesc> described = new ArrayList<>();
        for (Column column : columns) {
            TPrimitiveTypeEntry type = new TPrimitiveTypeEntry(TTypeId.valueOf(column.type() + "_TYPE"));
            if (column.type() == ColumnType.DECIMAL) {
                // JDBC fails without a precision and a scale. They round nothing, since the value travels as text.
                type.setTypeQualifiers(new TTypeQualifiers(Map.of(
                        TCLIServiceConstants.PRECISION, TTypeQualifierValue.i32Value(38),
                        TCLIServiceConstants.SCALE, TTypeQualifierValue.i32Value(18))));
            }
            described.add(new TColumnDesc(
                    column.name(), new TTypeDesc(List.of(TTypeEntry.primitiveEntry(type))), described.size() + 1));
        }
        return new TTableSchema(described);
    }

    /** Even a batch without rows has all its columns. */
    static TRowSet of(Operation.Batch batch) {
        List<List<@Nullable String>> rows =
                batch.rows().stream().map(Row::values).toList();
        List<TColumn> columns = new ArrayList<>();
        for (Column column : batch.columns()) {
            List<@Nullable String> values = new ArrayList<>();
            rows.forEach(row -> values.add(row.get(columns.size())));
            columns.add(column(column.type(), values));
        }
        TRowSet set = new TRowSet(batch.offset(), List.of());
        set.setColumns(columns);
        return set;
    }

    private static TColumn column(ColumnType type, List<@Nullable String> values) {
        BitSet gaps = new BitSet();
        for (int i = 0; i < values.size(); i++) {
            gaps.set(i, values.get(i) == null);
        }
        ByteBuffer nulls = ByteBuffer.wrap(gaps.toByteArray());
        return switch (type) {
            case BOOLEAN -> TColumn.boolVal(new TBoolColumn(parse(values, "false", Boolean::valueOf), nulls));
            case INT -> TColumn.i32Val(new TI32Column(parse(values, "0", Integer::valueOf), nulls));
            case BIGINT -> TColumn.i64Val(new TI64Column(parse(values, "0", Long::valueOf), nulls));
            case DOUBLE -> TColumn.doubleVal(new TDoubleColumn(parse(values, "0", Double::valueOf), nulls));
            case STRING, DECIMAL, DATE, TIMESTAMP ->
                TColumn.stringVal(new TStringColumn(parse(values, "", Function.identity()), nulls));
        };
    }

    private static <T> List<T> parse(List<@Nullable String> values, String forNull, Function<String, T> parser) {
        return values.stream()
                .map(value -> parser.apply(requireNonNullElse(value, forNull)))
                .toList();
    }
}
