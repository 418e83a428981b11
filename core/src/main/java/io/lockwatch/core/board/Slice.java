package io.lockwatch.core.board;

import java.util.List;

/** A part of a listing: the zombies, or the others, that come after an id. */
public record Slice(boolean zombies, long afterId, int limit) {
    /** Both halves of a whole listing, zombies first. */
    static final List<Slice> EVERYTHING = List.of(all(true), all(false));

    private static Slice all(boolean zombies) {
        return new Slice(zombies, Long.MIN_VALUE, Integer.MAX_VALUE);
    }
}
