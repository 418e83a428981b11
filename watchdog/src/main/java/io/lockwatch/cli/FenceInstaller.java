package io.lockwatch.cli;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.commits.FenceState.Kind;
import io.lockwatch.source.hive.jdbc.Fence;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.thrift.ThriftClient;
import io.lockwatch.source.hive.thrift.ThrowawayTable;
import io.lockwatch.support.SystemTicker;
import java.net.InetSocketAddress;
import java.util.Optional;

/** Installs the fence, and proves it through each metastore address. */
record FenceInstaller(MetastoreSettings metastore, Fence fence, boolean asDefiner) {
    private static final String FIRST = "/lockwatch/00000-first.metadata.json";
    private static final String WINNER = "/lockwatch/00001-winner.metadata.json";
    private static final String STALE = "/lockwatch/00001-stale.metadata.json";
    /** Iceberg retries only if this reaches it. */
    private static final String CONFLICT =
            "The table has been modified. The parameter value for key 'metadata_location' is";

    /** Returns why the proof failed, if it did. */
    Optional<String> install() throws SourceException {
        if (metastore.thrift().isEmpty()) {
            throw new ConfigException(
                    "The fence is proven through the metastore. Give its address with --thrift, or as thrift in the configuration.");
        }
        Kind before = fence.state().state();
        // Until a broken fence is mended, the metastore may be unable to make any table.
        if (before == Kind.BROKEN) {
            if (fence.state().version() == 0) {
                // Not even its view works, so its definer may be gone.
                fence.dropCode();
            }
            fence.install(asDefiner);
        }
        try (JdbcMetastore database = Databases.open(metastore, SystemTicker.INSTANCE)) {
            for (InetSocketAddress address : metastore.thrift()) {
                Optional<String> failure = installAndProve(address, database, before);
                if (failure.isPresent()) {
                    return failure;
                }
            }
        }
        fence.recordProof(true);
        return Optional.empty();
    }

    /** The table comes first, so that nothing is installed where no proof can follow. */
    private Optional<String> installAndProve(InetSocketAddress address, JdbcMetastore database, Kind before)
            throws SourceException {
        String at = "The metastore at " + ThriftClient.nameOf(address);
        try (ThrowawayTable table = new ThrowawayTable(address, metastore.thriftSecurity(), FIRST)) {
            if (!database.metadataLocations(ThrowawayTable.DATABASE, table.name())
                    .contains(FIRST)) {
                throw new ConfigException(at + " does not use the database "
                        + metastore.database().database() + " at "
                        + metastore.database().address() + ". Check the two addresses.");
            }
            if (fence.state().state() == Kind.ABSENT) {
                fence.install(asDefiner);
            }
            Optional<String> harm;
            try {
                harm = table.swapTo(WINNER);
            } catch (SourceException e) {
                throw new SourceException(e.kind(), e.getMessage() + " " + backOut(before));
            }
            if (harm.isPresent()) {
                return Optional.of(at + " refused an ordinary swap: "
                        + harm.get().lines().findFirst().orElse("") + ". " + backOut(before));
            }
            if (!refusesStaleSwap(table, database)) {
                fence.recordProof(false);
                return Optional.of(
                        at + " did not report a stale swap as a conflict, so lockwatch does not rely on the fence."
                                + " If its triggers have been edited, run 'lockwatch fence remove' and install it again.");
            }
            return Optional.empty();
        }
    }

    /** Before 4.0 the metastore does not pass the database's words on, so there the row has to show the refusal. */
    private static boolean refusesStaleSwap(ThrowawayTable table, JdbcMetastore database) throws SourceException {
        Optional<String> refusal = table.swapTo(STALE);
        return table.server().line() == HiveVersion.V4
                ? refusal.filter(text -> text.contains(CONFLICT)).isPresent()
                : refusal.isPresent()
                        && database.metadataLocations(ThrowawayTable.DATABASE, table.name())
                                .contains(WINNER);
    }

    private String backOut(Kind before) throws SourceException {
        if (before == Kind.ABSENT) {
            fence.remove();
            return "The fence has been removed again.";
        }
        fence.recordProof(false);
        return "If commits are failing, run 'lockwatch fence remove'.";
    }
}
