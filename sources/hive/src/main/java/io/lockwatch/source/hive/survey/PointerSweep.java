package io.lockwatch.source.hive.survey;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Obstruction;
import io.lockwatch.plugin.Site;
import io.lockwatch.plugin.Survey;
import io.lockwatch.source.hive.iceberg.MetadataException;
import io.lockwatch.source.hive.jdbc.Inspection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the pointers of all Iceberg tables, a few at a time. A table that cannot be loaded takes no lock, so nothing else would show it. */
final class PointerSweep {
    private static final int AT_A_TIME = 50;

    private final Surveyor surveyor;
    private final Collection<Obstruction> reported;
    private List<Obstruction> found = List.of();
    private long afterId = Long.MIN_VALUE;

    /** What has been reported, also by an earlier process, is checked each time. */
    PointerSweep(Surveyor surveyor, Collection<Obstruction> reported) {
        this.surveyor = surveyor;
        this.reported = reported;
    }

    Survey next(Site site) {
        if (surveyor.metastore().url().isEmpty()) {
            return Survey.CLEAR;
        }
        try (Inspection inspection = surveyor.inspection();
                Pointers pointers = new Pointers(site)) {
            List<Pointers.Pointer> batch = Pointers.read(
                            inspection,
                            " WHERE t.\"TBL_ID\" > ? AND p.\"PARAM_VALUE\" IS NOT NULL ORDER BY 1 LIMIT " + AT_A_TIME,
                            afterId)
                    .orElse(List.of());
            afterId = batch.size() < AT_A_TIME
                    ? Long.MIN_VALUE
                    : batch.get(batch.size() - 1).id();
            Set<Pointers.Pointer> due = new LinkedHashSet<>(batch);
            for (Obstruction earlier : Stream.concat(found.stream(), reported.stream())
                    .filter(each -> each.cause().equals(Obstruction.MISSING_METADATA))
                    .toList()) {
                Pointers.of(inspection, requireNonNull(earlier.table())).ifPresent(due::addAll);
            }
            List<Obstruction> missing = new ArrayList<>();
            for (Pointers.Pointer pointer : due) {
                check(pointer, pointers).ifPresent(missing::add);
            }
            found = missing;
            return Survey.of(found);
        } catch (SourceException | MetadataException e) {
            return Survey.unable(List.of(Obstruction.MISSING_METADATA), String.valueOf(e.getMessage()));
        }
    }

    /** One table whose files cannot be read is passed over. A store that does not answer ends the round. */
    private static Optional<Obstruction> check(Pointers.Pointer pointer, Pointers pointers) throws MetadataException {
        try {
            return pointers.whyUnreadable(pointer.current()).isPresent() ? Optional.empty() : pointers.check(pointer);
        } catch (MetadataException e) {
            if (e.isUnreachable()) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
