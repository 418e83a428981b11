package io.lockwatch.core.locks;

import io.lockwatch.events.Judged;
import io.lockwatch.events.Transaction;
import java.util.Comparator;

/** What gets a verdict: an open transaction together with its locks, or a lock on its own. */
public record Subject(boolean isTransaction, long id) implements Comparable<Subject> {
    private static final Comparator<Subject> ORDER =
            Comparator.comparing(Subject::isTransaction).thenComparingLong(Subject::id);

    public static Subject lock(long id) {
        return new Subject(false, id);
    }

    public static Subject transaction(long id) {
        return new Subject(true, id);
    }

    public static Subject of(Judged judged) {
        return new Subject(judged instanceof Transaction, Long.parseLong(judged.id()));
    }

    @Override
    public int compareTo(Subject other) {
        return ORDER.compare(this, other);
    }
}
