package io.lockwatch.source.hive.audit;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.plugin.FenceState;
import io.lockwatch.plugin.Monitors;
import io.lockwatch.source.hive.commits.MetadataName;
import io.lockwatch.source.hive.commits.TableName;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Answers the auditor from the metastore's database, and from the history of all replicas. */
record AuditSurroundings(JdbcMetastore database, Monitors.EventSearch history) implements Auditor.Surroundings {

    @Override
    public Optional<TableName> tableWithId(long id) {
        return database.tableWithId(id);
    }

    @Override
    public boolean isFencedSince(Instant time) {
        try {
            FenceState fence = database.inspector().fence();
            return fence.state() == FenceState.Kind.PROVEN
                    && fence.exempt().isEmpty()
                    && fence.provenAt() != null
                    && fence.provenAt().isBefore(time);
        } catch (SourceException e) {
            return false;
        }
    }

    @Override
    public boolean hasReported(EventData swap, Instant since) throws IOException {
        String file = MetadataName.of(requireNonNull(swap.by())).text();
        return history
                .find(Set.of(EventType.COMMIT_LOST, EventType.COMMIT_REVERTED), swap.source(), file, since)
                .stream()
                .anyMatch(event -> Objects.equals(event.data().overwritten(), swap.overwritten())
                        && Objects.equals(event.data().by(), swap.by()));
    }
}
