package io.lockwatch.source.hive.survey;

import io.lockwatch.core.source.SourceException;
import io.lockwatch.events.Obstruction;
import io.lockwatch.events.Target;
import io.lockwatch.plugin.Findings;
import io.lockwatch.plugin.Findings.Checked;
import io.lockwatch.plugin.Site;
import io.lockwatch.plugin.settings.Nearest;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.iceberg.MetadataException;
import io.lockwatch.source.hive.jdbc.Inspection;
import io.lockwatch.source.hive.thrift.ThriftMetastore;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks one table up, as a commit does first: in the metastore, and then in the storage. The database is asked if it can be, and else thrift. */
record TableLookup(Surveyor surveyor, String name, Site site) {
    static final String TABLE = "table";

    Findings findings() {
        try {
            Optional<List<Pointers.Pointer>> found = pointers();
            if (found.isEmpty()) {
                return unchecked(
                        Optional.empty(),
                        "The table cannot be looked up. GRANT SELECT on DBS, TBLS and TABLE_PARAMS, or give the thrift address.");
            }
            return found.get().isEmpty() ? noSuchTable() : check(found.get().get(0));
        } catch (SourceException e) {
            return unchecked(e.obstruction(), e.getMessage());
        }
    }

    private Findings check(Pointers.Pointer pointer) throws SourceException {
        Optional<Obstruction> missing = Optional.empty();
        Optional<String> unknown = Optional.empty();
        if (!pointer.current().isEmpty()) {
            try (Pointers pointers = new Pointers(site)) {
                unknown = pointers.whyUnreadable(pointer.current());
                missing = unknown.isPresent() ? Optional.empty() : pointers.check(pointer);
            } catch (MetadataException e) {
                unknown = Optional.ofNullable(e.getMessage());
            }
        }
        // A commit in between may have deleted the old file, as it should.
        if (missing.isPresent() && !pointers().orElse(List.of()).contains(pointer)) {
            missing = Optional.empty();
        }
        return new Findings(
                missing,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(
                        new Checked(TABLE, Findings.Result.CLEAR, "The metastore has the table."),
                        Checked.of(
                                Obstruction.MISSING_METADATA,
                                missing.map(Obstruction::why),
                                unknown,
                                "It points to no file that is missing.")));
    }

    private Findings noSuchTable() throws SourceException {
        String sentence = name + " is no table of " + surveyor.metastore().name() + "."
                + Nearest.to(name, allNames())
                        .map(nearest -> " Did you mean " + nearest + "?")
                        .orElse("");
        return new Findings(Optional.empty(), Optional.empty(), Optional.of(sentence), Optional.empty(), List.of());
    }

    private static Findings unchecked(Optional<Obstruction> inTheWay, String reason) {
        return new Findings(
                inTheWay,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Stream.of(TABLE, Obstruction.MISSING_METADATA)
                        .map(check -> new Checked(check, Findings.Result.UNKNOWN, reason))
                        .toList());
    }

    /** One for each catalog that has a table of that name. Empty if nothing can be asked. */
    private Optional<List<Pointers.Pointer>> pointers() throws SourceException {
        Optional<List<Pointers.Pointer>> rows = fromDatabase(inspection -> Pointers.of(inspection, name));
        if (rows.isPresent() || surveyor.metastore().thrift().isEmpty()) {
            return rows;
        }
        try (ThriftMetastore thrift = thrift()) {
            // Every table has the parameter transient_lastDdlTime.
            Map<String, String> parameters = thrift.parametersOf(Target.named(name));
            return Optional.of(
                    parameters.isEmpty()
                            ? List.of()
                            : List.of(new Pointers.Pointer(
                                    0,
                                    name,
                                    parameters.getOrDefault("metadata_location", ""),
                                    parameters.getOrDefault("previous_metadata_location", ""))));
        }
    }

    private List<String> allNames() throws SourceException {
        Optional<List<Target>> all = fromDatabase(Inspection::tables);
        if (all.isPresent() || surveyor.metastore().thrift().isEmpty()) {
            return all.orElse(List.of()).stream().map(Target::qualifiedName).toList();
        }
        String db = Target.named(name).db();
        try (ThriftMetastore thrift = thrift()) {
            return thrift.tablesIn(db).orElse(List.of()).stream()
                    .map(table -> db + "." + table)
                    .toList();
        }
    }

    @FunctionalInterface
    private interface Query<T> {
        Optional<T> on(Inspection inspection) throws SourceException;
    }

    private <T> Optional<T> fromDatabase(Query<T> query) throws SourceException {
        if (surveyor.metastore().url().isEmpty()) {
            return Optional.empty();
        }
        try (Inspection inspection = surveyor.inspection()) {
            return query.on(inspection);
        }
    }

    private ThriftMetastore thrift() {
        return new ThriftMetastore(surveyor.metastore(), SystemTicker.INSTANCE, InstantSource.system());
    }
}
