package io.lockwatch.source.hive.commits;

import io.lockwatch.events.WireNamed;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is installed of the commit fence.
 *
 * @param version 0 if none can be seen
 * @param exempt the exempt tables, under the names that they have now
 * @param refused how many stale swaps the database has counted; null if it cannot tell
 * @param detail a sentence for people, with the fix unless it is proven
 */
public record FenceState(
        Kind state,
        int version,
        @Nullable Instant provenAt,
        List<String> exempt,
        @Nullable Long refused,
        String detail) {
    /** Only a proven fence counts. */
    public enum Kind implements WireNamed {
        ABSENT,
        BROKEN,
        UNPROVEN,
        PROVEN
    }

    public static FenceState without(Kind state, String detail) {
        return new FenceState(state, 0, null, List.of(), null, detail);
    }

    /** Whether the commits of that table are checked, if it is Iceberg's. */
    public boolean covers(String table) {
        return state == Kind.PROVEN && exempt.stream().noneMatch(table::equalsIgnoreCase);
    }

    /** Whether a stale swap of that table, which is at that metadata file, would be refused. */
    public boolean guards(String table, String location) {
        return covers(table) && MetadataName.of(location).isNumbered();
    }
}
