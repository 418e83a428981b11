package io.lockwatch.thrift;

import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.release.MetastoreException.Kind;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/** A table for experiments, made through one metastore and dropped on closing. It is a view, so it has no files. */
public final class ThrowawayTable implements AutoCloseable {
    public static final String DATABASE = "default";

    private static final int CONNECT_MILLIS = 3_000;
    /** A metastore before 4.0 tries a refused swap again for 20 s. */
    private static final int CALL_MILLIS = 45_000;

    @FunctionalInterface
    private interface Call {
        void on(ThriftHiveMetastore.Client client) throws TException;
    }

    private final InetSocketAddress address;
    private final String name =
            "lockwatch_trial_" + UUID.randomUUID().toString().replace("-", "");

    public ThrowawayTable(InetSocketAddress address, String metadataLocation) throws MetastoreException {
        this.address = address;
        require("create table " + DATABASE + "." + name, client -> client.create_table(pointingAt(metadataLocation)));
    }

    public String name() {
        return name;
    }

    /** Sets {@code metadata_location} as a locking Iceberg writer does, with no check. Returns the refusal, if there is one. */
    public Optional<String> swapTo(String metadataLocation) throws MetastoreException {
        try {
            call(client -> client.alter_table_with_environment_context(
                    DATABASE,
                    name,
                    pointingAt(metadataLocation),
                    new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"))));
            return Optional.empty();
        } catch (MetaException refused) {
            return Optional.of(String.valueOf(refused.getMessage()));
        } catch (TException e) {
            throw failure("alter table " + DATABASE + "." + name, e);
        }
    }

    @Override
    public void close() throws MetastoreException {
        require("drop table " + DATABASE + "." + name, client -> client.drop_table(DATABASE, name, false));
    }

    private Table pointingAt(String metadataLocation) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("id", "int", "")));
        storage.setSerdeInfo(new SerDeInfo());
        Table table = new Table();
        table.setDbName(DATABASE);
        table.setTableName(name);
        table.setOwner("lockwatch");
        table.setTableType("VIRTUAL_VIEW");
        table.setSd(storage);
        table.setPartitionKeys(List.of());
        table.setParameters(Map.of(
                "metadata_location",
                metadataLocation,
                "comment",
                "Made by lockwatch for a moment. It can be dropped."));
        return table;
    }

    private void require(String what, Call call) throws MetastoreException {
        try {
            call(call);
        } catch (TException e) {
            throw failure(what, e);
        }
    }

    private void call(Call call) throws TException {
        try (TSocket socket = new TSocket(
                new TConfiguration(), address.getHostString(), address.getPort(), CALL_MILLIS, CONNECT_MILLIS)) {
            socket.open();
            call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
        }
    }

    private MetastoreException failure(String what, TException error) {
        String at = "The metastore at " + address.getHostString() + ":" + address.getPort();
        return error instanceof TTransportException
                ? new MetastoreException(
                        Kind.UNREACHABLE,
                        at + " did not answer a request to " + what
                                + ". Check that it is up, and takes plain thrift without TLS or Kerberos.")
                : new MetastoreException(
                        Kind.MISCONFIGURED,
                        at + " refused to " + what + ": "
                                + String.valueOf(error.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                + ". Check its log, and its authorization rules for that database.");
    }
}
