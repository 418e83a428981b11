package io.lockwatch.core.board;

/** A part of a listing: the zombies, or the others, that come after an id. */
public record Slice(boolean zombies, long afterId, int limit) {
    public static Slice all(boolean zombies) {
        return new Slice(zombies, Long.MIN_VALUE, Integer.MAX_VALUE);
    }
}
