package io.lockwatch.source.hive.jdbc;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.events.Target;
import io.lockwatch.events.text.Printable;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The fence's own record in the metastore's database: its version, its proof, the holders released behind it, and when exemptions end. */
public record FenceLog(OpenConnection connection, Dialect dialect) {
    public static final String TABLE = "LOCKWATCH_FENCE_LOG";

    /** For this long, a holder whose lock was released without proof of its death is expected to wake. */
    public static final Duration MAY_WAKE_FOR = Duration.ofDays(1);

    private static final String ROW = "(?, ?, ?, ?, ?, ?)";
    private static final String INSERT = "INSERT INTO " + TABLE + " VALUES " + ROW;

    /** A holder that may wake and send its swap. Its description comes from a lock row, and is untrusted. */
    public record ReleasedHolder(long tableId, String table, String description, Instant releasedAt) {}

    /** Empty until an installation has finished. */
    Optional<Integer> version() throws SQLException {
        return connection
                .query("SELECT DETAIL FROM " + TABLE + " WHERE KIND = 'version'", row -> row.text("DETAIL"))
                .stream()
                .filter(text -> text.matches("\\d{1,9}"))
                .findFirst()
                .map(Integer::valueOf);
    }

    Optional<Instant> provenAt(String digest) throws SQLException {
        return connection
                .query(
                        "SELECT NOTED_AT FROM " + TABLE + " WHERE KIND = 'proof' AND DETAIL = ? ORDER BY 1 DESC",
                        row -> Instant.ofEpochMilli(row.number("NOTED_AT")).truncatedTo(ChronoUnit.SECONDS),
                        digest)
                .stream()
                .findFirst();
    }

    /** The new proof goes in first, so that a fence which was proven is never unproven in between. */
    void recordProof(String digest) throws SQLException {
        long now = now();
        connection.update(INSERT, "proof", now, 0, 0, "", digest);
        connection.update("DELETE FROM " + TABLE + " WHERE KIND = 'proof' AND NOTED_AT <> ?", now);
    }

    /** Fails if the user may not note a release. It changes nothing, and works on a read-only server. */
    void tryWriting() throws SQLException {
        connection.execute("EXPLAIN INSERT INTO " + TABLE + " VALUES ('', 0, 0, 0, '', '')");
        connection.execute("EXPLAIN DELETE FROM " + TABLE + " WHERE KIND = ''");
    }

    void voidProof() throws SQLException {
        connection.update("DELETE FROM " + TABLE + " WHERE KIND = 'proof'");
    }

    /** Notes holders whose locks are about to be deleted, in one statement, and returns the time that the notes carry. */
    long noteReleases(List<Claim> holders) throws SQLException {
        long now = now();
        connection.update(
                "DELETE FROM " + TABLE + " WHERE KIND = 'released' AND NOTED_AT < ?", now - MAY_WAKE_FOR.toMillis());
        Map<Target, List<Long>> ids = new TableRows(connection, dialect)
                .idsOf(holders.stream()
                        .flatMap(holder -> holder.heldTables().stream())
                        .collect(Collectors.toSet()));
        List<List<Object>> notes = new ArrayList<>();
        for (Claim holder : holders) {
            long lock = holder.subject().id();
            for (Target table : holder.heldTables()) {
                String who = Printable.of(holder.user() + " on " + holder.host() + " (lock " + lock + " on "
                        + table.qualifiedName() + ")");
                ids.getOrDefault(table, List.of())
                        .forEach(id -> notes.add(List.of("released", now, lock, id, table.qualifiedName(), who)));
            }
        }
        if (!notes.isEmpty()) {
            connection.update(
                    INSERT + (", " + ROW).repeat(notes.size() - 1),
                    notes.stream().flatMap(List::stream).toArray());
        }
        return now;
    }

    /** Takes back the notes whose locks were not deleted after all. Another replica may have deleted one, so its notes stay. */
    void forgetReleases(List<Claim> holders, long notedAt) throws SQLException {
        for (Claim holder : holders) {
            connection.update(
                    "DELETE FROM " + TABLE + " WHERE KIND = 'released' AND LOCK_ID = ? AND NOTED_AT = ?",
                    holder.subject().id(),
                    notedAt);
        }
    }

    void noteEndOfExemption(List<Long> tableIds, Duration length) throws SQLException {
        long end = now() + length.toMillis();
        for (long id : tableIds) {
            connection.update(INSERT, "exempt-until", end, 0, id, "", "");
        }
    }

    void forgetEndOfExemption(long tableId) throws SQLException {
        connection.update("DELETE FROM " + TABLE + " WHERE KIND = 'exempt-until' AND TBL_ID = ?", tableId);
    }

    /** Compares and deletes in one statement, so an exemption that has just been renewed stays. */
    void endExemptionsThatHaveRunOut() throws SQLException {
        long now = now();
        String due = " FROM " + TABLE + " WHERE KIND = 'exempt-until' AND NOTED_AT <= ?";
        if (!connection
                .query("SELECT TBL_ID" + due, row -> row.number("TBL_ID"), now)
                .isEmpty()) {
            connection.update("DELETE FROM LOCKWATCH_FENCE_EXEMPTIONS WHERE TBL_ID IN (SELECT TBL_ID" + due + ")", now);
            connection.update("DELETE" + due, now);
        }
    }

    /** The latest first. */
    List<ReleasedHolder> holdersThatMayWake() throws SQLException {
        return connection.query(
                "SELECT * FROM " + TABLE + " WHERE KIND = 'released' AND NOTED_AT > ? ORDER BY NOTED_AT DESC",
                row -> new ReleasedHolder(
                        row.number("TBL_ID"),
                        row.text("TABLE_NAME"),
                        row.text("DETAIL"),
                        Instant.ofEpochMilli(row.number("NOTED_AT")).truncatedTo(ChronoUnit.SECONDS)),
                now() - MAY_WAKE_FOR.toMillis());
    }

    long now() throws SQLException {
        return dialect.facts(connection).nowMillis();
    }
}
