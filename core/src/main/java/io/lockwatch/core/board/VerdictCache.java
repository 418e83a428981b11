package io.lockwatch.core.board;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.events.Verdict;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the last review of each subject found. A healthy subject that has sent no heartbeat takes no memory here. */
final class VerdictCache {
    private static final int HEARTBEATS_KEPT = 10;

    private record Standing(Verdict verdict, int locks) {}

    private final Map<Subject, Standing> unusual = new HashMap<>();
    private final Map<Subject, long[]> heartbeats = new HashMap<>();

    private final Map<Subject, TableCheck> tables = new HashMap<>();

    void put(Assessment assessment) {
        Claim claim = assessment.claim();
        if (assessment.verdict() == Verdict.HEALTHY) {
            unusual.remove(claim.subject());
        } else {
            unusual.put(claim.subject(), new Standing(assessment.verdict(), claim.lockCount()));
        }
        if (claim.heartbeat() > claim.heldSince().orElse(Long.MAX_VALUE)) {
            noteHeartbeat(
                    heartbeats.computeIfAbsent(claim.subject(), subject -> new long[HEARTBEATS_KEPT]),
                    claim.heartbeat());
        }
    }

    void remove(Subject subject) {
        unusual.remove(subject);
        heartbeats.remove(subject);
        tables.remove(subject);
    }

    void putTables(Subject subject, TableCheck check) {
        tables.put(subject, check);
    }

    TableCheck tablesOf(Subject subject) {
        return tables.getOrDefault(subject, TableCheck.PLAIN);
    }

    boolean isZombie(Subject subject) {
        Standing standing = unusual.get(subject);
        return standing != null && standing.verdict().isZombie();
    }

    List<Subject> zombies() {
        return unusual.keySet().stream().filter(this::isZombie).toList();
    }

    List<Instant> heartbeatsOf(Subject subject) {
        return Arrays.stream(heartbeats.getOrDefault(subject, new long[0]))
                .filter(millis -> millis != 0)
                .mapToObj(Instant::ofEpochMilli)
                .toList();
    }

    Map<Verdict, Integer> locksByVerdict(int total) {
        Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
        unusual.values().forEach(standing -> counts.merge(standing.verdict(), standing.locks(), Integer::sum));
        counts.put(
                Verdict.HEALTHY,
                Math.max(
                        0,
                        total
                                - counts.values().stream()
                                        .mapToInt(Integer::intValue)
                                        .sum()));
        return counts;
    }

    /** A transaction without a lock counts as one. */
    Map<Verdict, Integer> zombiesByVerdict() {
        Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
        unusual.values().stream()
                .filter(standing -> standing.verdict().isZombie())
                .forEach(standing -> counts.merge(standing.verdict(), Math.max(1, standing.locks()), Integer::sum));
        return counts;
    }

    /** The latest is last, and a place that is still free holds 0. */
    private static void noteHeartbeat(long[] seen, long heartbeat) {
        for (long known : seen) {
            if (known == heartbeat) {
                return;
            }
        }
        System.arraycopy(seen, 1, seen, 0, seen.length - 1);
        seen[seen.length - 1] = heartbeat;
    }
}
