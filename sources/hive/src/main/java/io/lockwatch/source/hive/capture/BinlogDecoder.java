package io.lockwatch.source.hive.capture;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import io.lockwatch.source.hive.commits.SwapBatch;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Turns a binlog's events into batches of swaps, and keeps track of the place. */
final class BinlogDecoder {
    /** TBL_ID, PARAM_KEY and PARAM_VALUE, in every schema of the metastore. */
    private static final int COLUMNS = 3;

    private static final long NO_TABLE = -1;

    private final String database;
    private final BinlogServer server;
    private final Consumer<SwapBatch> sink;
    private final SwapCollector swaps = new SwapCollector();
    private final GtidSet gtids;
    private String file;
    private String gtid = "";
    private long parametersId = NO_TABLE;
    private boolean inTransaction;

    BinlogDecoder(String database, BinlogServer server, BinlogPlace start, Consumer<SwapBatch> sink) {
        this.database = database;
        this.server = server;
        this.sink = sink;
        gtids = server.isMariaDb() ? new MariadbGtidSet(start.gtids()) : new GtidSet(start.gtids());
        file = start.file();
    }

    void accept(Event event) {
        accept(event, event.<EventHeaderV4>getHeader().getNextPosition());
    }

    /** A transaction names a table before it changes its rows. */
    boolean expectsRows() {
        return parametersId != NO_TABLE;
    }

    /** Notes an event that could not be read. */
    void miss() {
        swaps.miss();
    }

    private void accept(Event event, long end) {
        EventHeaderV4 header = event.getHeader();
        switch (header.getEventType()) {
            case ROTATE -> {
                RotateEventData rotation = event.getData();
                file = rotation.getBinlogFilename();
                idleAt(rotation.getBinlogPosition(), server.askedAt());
            }
            case HEARTBEAT -> idleAt(end, System.currentTimeMillis());
            case GTID -> gtid = event.<GtidEventData>getData().getMySqlGtid().toString();
            case GTID_TAGGED ->
                gtid = event.<GtidTaggedEventData>getData().getMySqlGtid().toString();
            case MARIADB_GTID -> {
                MariadbGtidEventData id = event.getData();
                gtid = id.getDomainId() + "-" + header.getServerId() + "-" + id.getSequence();
                inTransaction = (id.getFlags() & MariadbGtidEventData.FL_STANDALONE) == 0;
            }
            // The events in a compressed transaction have no positions of their own.
            case TRANSACTION_PAYLOAD ->
                event.<TransactionPayloadEventData>getData()
                        .getUncompressedEvents()
                        .forEach(inner -> accept(inner, end));
            case QUERY -> statement(event.getData(), end, header.getTimestamp());
            case XID, XA_PREPARE -> commit(end, header.getTimestamp());
            default -> change(event);
        }
    }

    private void statement(QueryEventData query, long end, long time) {
        String sql = query.getSql().toUpperCase(Locale.ROOT);
        if (sql.equals("BEGIN") || sql.startsWith("XA START")) {
            inTransaction = true;
        } else if (!inTransaction || sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            commit(end, time);
        } else if (sql.contains(SwapCollector.TABLE)
                && (database.equalsIgnoreCase(query.getDatabase())
                        || sql.contains(database.toUpperCase(Locale.ROOT)))) {
            // This session logs statements, which do not say what they replaced.
            swaps.miss();
        }
    }

    private void change(Event event) {
        Object data = event.getData();
        EventType type = event.getHeader().getEventType();
        if (data instanceof TableMapEventData table
                && table.getTable().equalsIgnoreCase(SwapCollector.TABLE)
                && table.getDatabase().equalsIgnoreCase(database)) {
            parametersId = table.getTableId();
        } else if (data instanceof WriteRowsEventData rows && rows.getTableId() == parametersId) {
            rows.getRows().forEach(row -> collect(row, "", valueOf(row)));
        } else if (data instanceof DeleteRowsEventData rows && rows.getTableId() == parametersId) {
            rows.getRows().forEach(row -> collect(row, valueOf(row), ""));
        } else if (data instanceof UpdateRowsEventData rows && rows.getTableId() == parametersId) {
            rows.getRows().forEach(row -> collect(row.getKey(), valueOf(row.getKey()), valueOf(row.getValue())));
        } else if (type == EventType.INCIDENT || (type == EventType.UNKNOWN && inTransaction)) {
            swaps.miss();
        }
    }

    private void collect(Serializable[] row, String before, String after) {
        if (row.length == COLUMNS && row[0] instanceof Number tableId) {
            swaps.collect(tableId.longValue(), text(row[1]), before, after);
        } else {
            // This session logs partial rows.
            swaps.miss();
        }
    }

    private String valueOf(Serializable[] row) {
        return row.length == COLUMNS ? text(row[2]) : "";
    }

    private String text(Serializable cell) {
        return cell instanceof byte[] bytes ? new String(bytes, server.charset()) : "";
    }

    private void commit(long end, long time) {
        if (server.hasGtids() && !gtid.isEmpty()) {
            gtids.add(gtid);
        }
        gtid = "";
        parametersId = NO_TABLE;
        inTransaction = false;
        swaps.commit(placeAt(end).text(), time).ifPresent(sink);
    }

    /** A server also sends beats while it is still searching for the place, and those say nothing of the time. */
    private void idleAt(long position, long time) {
        BinlogPlace place = placeAt(position);
        if (!inTransaction && place.hasReached(server.end())) {
            sink.accept(new SwapBatch(place.text(), time, true, List.of()));
        }
    }

    private BinlogPlace placeAt(long position) {
        return new BinlogPlace(server.end().server(), file, position, gtids.toString());
    }
}
