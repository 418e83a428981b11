package io.lockwatch.core.board;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The latest requests that have ended. A healthy lock leaves no event, so this is the only trace of it. */
final class RecentStays {
    private static final int KEPT = 5_000;

    private final Deque<Stay> oldestFirst = new ArrayDeque<>();

    synchronized void add(Stay stay) {
        if (oldestFirst.size() == KEPT) {
            oldestFirst.removeFirst();
        }
        oldestFirst.addLast(stay);
    }

    /** A reader holds the monitor only for the copy. */
    synchronized List<Stay> all() {
        return new ArrayList<>(oldestFirst);
    }
}
