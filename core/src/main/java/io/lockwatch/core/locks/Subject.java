package io.lockwatch.core.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.events.Judged;
import io.lockwatch.events.Transaction;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** What gets a verdict: an open transaction together with its locks, or a lock on its own. */
public record Subject(boolean isTransaction, long id) implements Comparable<Subject> {

    public static Subject lock(long id) {
        return new Subject(false, id);
    }

    public static Subject transaction(long id) {
        return new Subject(true, id);
    }

    public static Subject of(Judged judged) {
        return new Subject(judged instanceof Transaction, idOf(judged.id()));
    }

    /** A metastore's ids are numbers. Any other id is text, and 64 bits of its digest stand for it. */
    public static long idOf(String id) {
        try {
            long number = Long.parseLong(id);
            // "007" and "7" are different ids.

            return Long.toString(number).equals(id) ? number : digestOf(id);
        } catch (NumberFormatException text) {
            return digestOf(id);
        }
    }

    private static long digestOf(String id) {
        UUID digest = UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    @Override
    public int compareTo(Subject other) {
        return isTransaction == other.isTransaction
                ? Long.compare(id, other.id)
                : Boolean.compare(isTransaction, other.isTransaction);
    }

    public static Set<Long> lockIds(Set<Subject> subjects) {
        return subjects.stream()
                .filter(subject -> !subject.isTransaction())
                .map(Subject::id)
                .collect(Collectors.toSet());
    }

    public static Set<Long> transactionIds(Set<Subject> subjects) {
        return subjects.stream().filter(Subject::isTransaction).map(Subject::id).collect(Collectors.toSet());
    }
}
